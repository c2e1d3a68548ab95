package dev.baton.fork;

import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.ExecutionContext;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that outside threads have forked in one group. Workers steal from it as from each
 * other, so a flood of tasks moves in batches. Forkers take turns at being the queue's owner.
 */
public final class OutsideQueue implements OutsideTasks {
  private static final int MINIMUM_CAPACITY = 16;

  public final WorkStealingQueue queue =
      new WorkStealingQueue(MINIMUM_CAPACITY, WorkStealingQueue.BATCH_SIZE, 0);
  private final GroupLedger ledger;
  private @Nullable Runnable announcer;

  OutsideQueue(GroupLedger ledger) {
    this.ledger = ledger;
  }

  @Override
  public synchronized void add(StealableChore<?> chore) {
    ledger.host().admitFork();
    if (announcer == null) {
      announcer = ledger.host().announcerOf(this);
    }
    if (queue.isSpent()) {
      queue.renew();
    }
    // Pairs with a search that delists the queue, the last searcher, and a termination. Each acts
    // and then reads the queue, so it finds the chore or the announcement finds what it did.
    queue.push(chore);
    try {
      announcer.run();
    } catch (RuntimeException | Error refusal) {
      if (queue.popIfNewest(chore)) {
        throw refusal;
      }
    }
  }

  @Override
  public @Nullable StealableChore<?> take() {
    return queue.steal(null);
  }

  /** Runs queued tasks on the calling context, for as long as nothing disturbs it. */
  @Override
  public void run() {
    ForkContext context = (ForkContext) ExecutionContext.current();
    while (!context.thread.isInterrupted() && !context.checkpoint()) {
      StealableChore<?> chore = context.queue.popIfOf(ledger.group);
      if (chore == null && (chore = takeBatch(context)) == null) {
        return;
      }
      chore.runOn(context);
    }
  }

  /** Returns the oldest task, and moves some more to a context's queue. */
  private @Nullable StealableChore<?> takeBatch(ForkContext context) {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      StealableChore<?> chore = take();
      if (chore != null && queue.offersBatch()) {
        context.stealSiblings(queue, chore);
      }
      return chore;
    }
  }

  @Override
  public void abandon() {
    ledger.group.cancel();
    ledger.dropOutsideTasksIfCancelled();
  }
}
