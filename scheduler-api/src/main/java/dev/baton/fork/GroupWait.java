package dev.baton.fork;

import static java.util.Objects.requireNonNull;

import dev.baton.cancel.CancellationTree;
import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Waiter;
import dev.baton.waiting.Waits;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One wait for a task group, off the fast path. It runs the tasks of that group and its descendants
 * and no others; with none at hand it passes its virtual processor on.
 */
final class GroupWait implements BooleanSupplier {

  /** A group that keeps adding to itself would otherwise never get to its older tasks. */
  private static final int PICKS_PER_OLDEST = 61;

  /** Fewer tasks may be the root of a deep recursion, which needs a worker's large stack. */
  private static final int FEWEST_TO_HELP_WITH = 16;

  private static final long SHORTEST_TIMEOUT_NANOS = 1_000_000;

  private final ExecutionContext context = ExecutionContext.current();
  private final ForkGroup group;
  private final GroupLedger ledger;
  private final GroupLedger.Round round;
  private @Nullable StealableChore<?> found;
  private int picks;
  private long timeoutNanos = SHORTEST_TIMEOUT_NANOS / 2;
  private boolean cancellationSeen;

  private GroupWait(ForkGroup group, boolean beganInline) {
    StackHeadroom.require();
    ForkGroup scope = ForkGroup.runningOn(context);
    if (scope != null && scope != group.parent && scope.isWithin(group)) {
      throw new IllegalStateException("A task cannot wait for its own task group");
    }
    this.group = group;
    this.ledger = group.ledger();
    this.round = beganInline ? ledger.firstRound : ledger.round();
  }

  /**
   * Waits for a round of tasks. A wait that began inline, before there was a ledger, belongs to the
   * first round even if another waiter has ended that since.
   */
  static GroupLedger.Round await(ForkGroup group, boolean beganInline) {
    GroupLedger.Round round = new GroupWait(group, beganInline).finish();
    if (round.failure != null) {
      Thread failedOn = round.failedOn;
      round.failedOn = null; // Racy: at worst the trace has two waiters' frames.
      if (failedOn != null && failedOn != Thread.currentThread()) {
        WaiterFrames.addTo(round.failure);
      }
      throw Failures.unchecked(round.failure);
    }
    return round;
  }

  static void close(ForkGroup group) {
    GroupLedger ledger = group.ledger();
    if (ledger.released) {
      return;
    }
    GroupLedger.Round abandoned = abandonUnawaited(group);
    // Pairs with a fork, which counts its task and then reads this flag, as does whoever would run
    // the task. So a task that the second look misses never starts.
    group.markClosed();
    GroupLedger.Round late = abandonUnawaited(group);
    if (abandoned == null && late != null && late.hadTasks) {
      abandoned = late;
    }
    ledger.released = true;
    ledger.stopDeadline();
    CancellationTree.unlink(group);
    if (abandoned != null) {
      throw new Failures.NotAwaited(abandoned.failure);
    }
  }

  /** Cancels the tasks that nobody has awaited, if there are any, and returns their round. */
  private static GroupLedger.@Nullable Round abandonUnawaited(ForkGroup group) {
    if (!group.ledger().hasUnawaitedTasks()) {
      return null;
    }
    GroupWait wait = new GroupWait(group, /* beganInline= */ false);
    group.cancel();
    return wait.finish();
  }

  /**
   * Closes the groups whose own close overflowed, so that their tasks outlive neither the next wait
   * that has room nor the task that opened them.
   */
  static void closeUnclosed(ExecutionContext context) {
    for (@Nullable Object[] first = context.unclosed; first != null; first = context.unclosed) {
      ForkGroup group = (ForkGroup) requireNonNull(first[0]);
      context.unclosed = null; // Or the wait for each would close the next, ever deeper.
      try {
        close(group);
      } catch (Failures.NotAwaited closed) {
        // Its opener got an overflow, so another of those is no news.
        if (closed.getCause() != null && !(closed.getCause() instanceof StackOverflowError)) {
          group.ledger().host().report(closed.getCause());
        }
      } finally {
        context.unclosed = group.ledger().released ? (Object[]) first[1] : first;
      }
    }
  }

  private GroupLedger.Round finish() {
    closeUnclosed(context);
    ledger.collectInlineFailure();
    if (ledger.outside instanceof OutsideQueue outside
        && outside.queue.size() >= FEWEST_TO_HELP_WITH) {
      Scopes.tryAsGuest(context, ledger.host(), guest -> outside.run());
    }
    while (!ledger.tryEnd(round)) {
      context.checkpoint();
      if (context.thread.isInterrupted() && !ledger.cancellation.isCancelled()) {
        ledger.cancelUnlessEnded(round);
      }
      if (group.mayFinishInline()) {
        group.finishInline();
        closeUnclosed(context);
      }
      if (!context.runsTasksOf(ledger.host())) {
        cancellationSeen = ledger.dropOutsideTasksIfCancelled();
        sleepUnlessDone();
      } else if (!help((ForkContext) context)) {
        sleepUnlessDone();
      }
    }
    return round;
  }

  /** Runs some of the group's tasks, and returns whether it found any. */
  private boolean help(ForkContext worker) {
    found = nextChore(worker);
    // Helping the thieves for a while is far cheaper than sleeping and being woken.
    if (found == null && !getAsBoolean()) {
      Spin.until(this, worker.spinNanos());
    }
    if (found != null) {
      found.runOn(worker);
    }
    return found != null;
  }

  /** The condition of that spin. Linking a lambda would need more stack than the wait may have. */
  @Override
  public boolean getAsBoolean() {
    return ledger.isDone() || (found = ((ForkContext) context).stealWithin(group)) != null;
  }

  private @Nullable StealableChore<?> nextChore(ForkContext worker) {
    StealableChore<?> chore = ++picks % PICKS_PER_OLDEST == 0 ? worker.queue.steal(group) : null;
    if (chore != null) {
      return chore;
    }
    chore = worker.queue.peek();
    if (chore != null && chore.group().isWithin(group) && worker.queue.popIfNewest(chore)) {
      return chore;
    }
    OutsideTasks outside = ledger.outside;
    chore = outside == null ? null : outside.take();
    return chore != null ? chore : unbury(worker);
  }

  /** Brings the group's tasks to the top of the queue, if another group's were forked later. */
  private @Nullable StealableChore<?> unbury(ForkContext worker) {
    if (worker.queue.isEmpty()) {
      return null;
    }
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      List<StealableChore<?>> taken = worker.queue.popDownTo(group);
      pushBack(worker, taken, false);
      pushBack(worker, taken, true);
    }
    return worker.queue.popIfOf(group);
  }

  private void pushBack(ForkContext worker, List<StealableChore<?>> newestFirst, boolean awaited) {
    for (int index = newestFirst.size() - 1; index >= 0; index--) {
      StealableChore<?> chore = newestFirst.get(index);
      if ((chore.group() == group) == awaited) {
        worker.push(chore);
      }
    }
  }

  private void sleepUnlessDone() {
    if (ledger.isDone()) {
      return;
    }
    // An interrupt that has already cancelled the group must not end every later sleep too. The
    // thread's flag cannot tell that: it may have been set since finish() last read it.
    Waiter waiter = new Waiter(context, /* interruptible= */ !ledger.cancellation.isCancelled());
    ledger.waiters.add(waiter);
    try {
      long timeout = nextTimeout(); // Before the counts are read, or the tally could fall between.
      if (!round.ended && !ledger.isDone()) {
        // Only a waiter that cannot run the group's queued tasks has anything to do on a cancel.
        boolean dropsTasks = !cancellationSeen && !context.runsTasksOf(ledger.host());
        if (waiter.await(timeout, dropsTasks ? group : null) == Waiter.Outcome.INTERRUPTED) {
          ledger.cancelUnlessEnded(round);
        }
      }
    } finally {
      ledger.waiters.remove(waiter);
    }
  }

  /**
   * The opener counts an only task with no fence, so it can miss a ledger made at that very moment,
   * while its maker misses the count. That waiter looks again by itself, at doubling intervals.
   */
  private long nextTimeout() {
    if (!group.mayOverlookCaller() || context.isDeterministic()) {
      return Waits.FOREVER;
    }
    timeoutNanos = Math.min(2 * timeoutNanos, Waits.FOREVER / 2);
    return timeoutNanos;
  }
}
