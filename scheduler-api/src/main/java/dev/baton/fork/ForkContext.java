package dev.baton.fork;

import dev.baton.internal.Host;
import dev.baton.internal.Propagation;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.Propagator;
import dev.baton.waiting.ExecutionContext;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A context that runs a scheduler's tasks, and so has a work-stealing queue to fork onto. Only its
 * own thread uses it, except where a member says otherwise.
 */
public abstract class ForkContext extends ExecutionContext {
  final SearcherCount searchers;

  private final @Nullable Propagator<?> propagator;

  /** One test on the fork path stands for both reasons: a propagator, and a recording. */
  private boolean wrapsForks;

  WorkStealingQueue queue = new WorkStealingQueue(this);

  /** Groups whose waiters this context could not wake for lack of stack. */
  @Nullable GroupLedger owed;

  protected ForkContext(Thread thread, @Nullable Host home, SearcherCount searchers) {
    super(thread, home);
    this.searchers = searchers;
    this.propagator = home == null ? null : home.policy().propagator().orElse(null);
    this.wrapsForks = propagator != null;
  }

  final void renewQueue() {
    listQueue();
    requestWatch(); // For a push that the last searcher misses.
    cursor = new Cursor(cursor.scope);
    queue.renew();
  }

  /** Pushes a chore that its group has already counted. The caller has checked the headroom. */
  final void push(StealableChore<?> chore) {
    if (queue.isSpent()) {
      renewQueue();
    }
    queue.push(chore);
    signalWork();
  }

  /**
   * Follows a push by a context that has a seat. The look for searchers is unordered, so it and the
   * last of them may miss each other; the watcher then finds the chore.
   */
  protected final void signalAfterPush() {
    if (searchers.seemsZero()) {
      signalWork();
    }
  }

  /** Moves tasks of a stolen one's group to this context's queue, and returns how many. */
  public final int stealSiblings(WorkStealingQueue victim, StealableChore<?> stolen) {
    int count = 0;
    try {
      StealableChore<?>[] batch = new StealableChore<?>[WorkStealingQueue.BATCH_SIZE];
      if (!queue.hasRoomForBatch()) {
        renewQueue();
      }
      count = victim.stealBatch(stolen.group(), batch);
      for (int index = count - 1; index >= 0; index--) {
        queue.push(batch[index]); // So that the oldest runs first.
      }
      signalWork(); // A searcher may have given up while they were in neither queue.
    } catch (OutOfMemoryError noRoom) {
      // The caller holds a chore that nobody else can run, and will meet the error soon enough.
    }
    return count;
  }

  public final WorkStealingQueue queue() {
    return queue;
  }

  /** Gives the context a new work-stealing queue, as the old one stays behind with its group. */
  public final void replaceQueue() {
    WorkStealingQueue fresh = new WorkStealingQueue(this);
    fresh.inheritCount(queue);
    queue = fresh;
  }

  /** Wraps a body so that it runs with this thread's state, if the policy asks for that. */
  public final <T extends @Nullable Object> Callable<T> propagating(Callable<T> body) {
    return wrapsForks ? wrapFork(body) : body;
  }

  protected <T extends @Nullable Object> Callable<T> wrapFork(Callable<T> body) {
    return propagator == null ? body : Propagation.capture(propagator).around(body);
  }

  /** While this is on, every fork goes through {@link #wrapFork}. */
  public final void recordForks(boolean on) {
    wrapsForks = on || propagator != null;
  }

  @Override
  public final void tidyAfterChore() {
    if (!isTidy()) {
      wakeOwedWaiters();
      GroupWait.closeUnclosed(this);
      super.tidyAfterChore();
    }
  }

  final boolean isTidy() {
    return owed == null && unclosed == null && !hasLeftovers();
  }

  @Override
  protected final void wakeOwedWaiters() {
    for (GroupLedger ledger = owed; ledger != null; ledger = owed) {
      StackHeadroom.require();
      owed = ledger.nextOwed;
      ledger.nextOwed = null;
      ledger.afterInlineTask();
    }
  }

  // What each kind of context provides.

  /** Makes the work-stealing queue visible to thieves, before a push. */
  protected abstract void listQueue();

  /** Wakes a searcher for a chore just pushed. */
  protected abstract void signalWork();

  /** Steals a chore of the group or its descendants from another context. */
  protected abstract @Nullable StealableChore<?> stealWithin(ForkGroup group);

  /** Ends a guest's stay. */
  protected abstract void leave();

  /** Makes sure that the watcher is looking. */
  protected abstract void requestWatch();
}
