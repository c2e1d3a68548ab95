package dev.baton.fork;

import static java.util.Objects.requireNonNull;

import dev.baton.DeadlineExceededException;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.cancel.CancellationNode;
import dev.baton.cancel.CancellationTree;
import dev.baton.cancel.Expiry;
import dev.baton.internal.Host;
import dev.baton.internal.Propagation;
import dev.baton.internal.StackHeadroom;
import dev.baton.spi.Timers;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.WaitList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/** What a task group needs once more than its opener is involved: counts, outcome and waiters. */
final class GroupLedger {

  private static final int MIDDLE = 16;

  final ForkGroup group;
  final @Nullable Host host;

  final Thread maker = Thread.currentThread();
  final CancellationNode cancellation;
  final WaitList waiters;
  final Round firstRound = new Round();

  /** Set once a close has waited for the last task. */
  volatile boolean released;

  /** How many rounds have ended cancelled. Written under the lock. */
  volatile int cancelledRounds;

  /** The next in {@link ForkContext#owed}. */
  @Nullable GroupLedger nextOwed;

  private final AtomicInteger forked = new AtomicInteger();

  /** One counter, mid-array so that the workers that fight over it leave the other fields alone. */
  private final AtomicIntegerArray finished = new AtomicIntegerArray(2 * MIDDLE);

  private volatile boolean unawaited;
  private volatile Round round = firstRound;
  volatile @Nullable OutsideTasks outside;
  private Timers.@Nullable Timer deadline;

  /** The tasks between one await and the next. Every waiter of a round gets its outcome. */
  static final class Round {
    // Guarded by the ledger until ended is set.
    @Nullable Throwable failure;
    boolean cancelled;
    boolean pastDeadline;
    volatile boolean ended;

    /** Where the failure was thrown, until a waiter has seen to its trace. */
    @Nullable Thread failedOn;

    /** What the first task that was interrupted threw. */
    private @Nullable InterruptedException interrupt;

    /**
     * Whether any task ran or was dropped off the fast path. A fork that was refused is neither.
     */
    boolean hadTasks;

    TaskGroup.Status status() {
      return cancelled ? TaskGroup.Status.CANCELLED : TaskGroup.Status.COMPLETED;
    }

    void throwIfCancelled() {
      if (cancelled) {
        throw pastDeadline
            ? (DeadlineExceededException) new DeadlineExceededException().initCause(interrupt)
            : Failures.cancelledBy(interrupt);
      }
    }
  }

  GroupLedger(ForkGroup group, @Nullable Host host) {
    this.group = group;
    this.host = host;
    this.cancellation =
        new CancellationNode(host, host != null ? host : ExecutionContext.current().home);
    this.waiters = new WaitList(group);
  }

  ForkHost host() {
    return (ForkHost) requireNonNull(host);
  }

  /** Forks for anyone but the opener at home. */
  <T extends @Nullable Object> Task<T> fork(ExecutionContext caller, Callable<T> body) {
    if (!caller.runsTasksOf(host())) {
      return queueFromOutside(body, outsideQueue());
    }
    ForkContext context = (ForkContext) caller;
    StealableChore<T> chore = new StealableChore<>(group, context.propagating(body));
    StackHeadroom.require();
    if (context.queue.isSpent()) {
      context.renewQueue(); // Before the count, as it may run out of memory.
    }
    countFork();
    context.push(chore);
    return chore;
  }

  /** Stands in for a fork in a group that is cancelled. The group must still be awaited. */
  <T extends @Nullable Object> Task<T> dropAtOnce() {
    markUnawaited();
    StealableChore<T> chore = new StealableChore<>(group, null);
    chore.drop();
    return chore;
  }

  /** Gives the group its only task, through one of the scheduler's FIFOs. */
  <T extends @Nullable Object> Task<T> post(Callable<T> body, Executor scheduler) {
    PostedChore ticket = new PostedChore(scheduler);
    outside = ticket;
    return queueFromOutside(body, ticket);
  }

  private <T extends @Nullable Object> Task<T> queueFromOutside(
      Callable<T> body, OutsideTasks tasks) {
    StealableChore<T> chore =
        new StealableChore<>(group, Propagation.around(host().policy(), body));
    StackHeadroom.require();
    countFork();
    try {
      tasks.add(chore);
    } catch (RuntimeException | Error refusal) {
      countFinished(1);
      throw refusal;
    }
    // A waiter may already have dropped the others and gone back to sleep.
    dropOutsideTasksIfCancelled();
    return chore;
  }

  /** Pairs with a close, which sets its flag and then reads the counts. */
  private void countFork() {
    group.markShared();
    forked.incrementAndGet();
    if (group.isClosed()) {
      countFinished(1);
      throw Failures.closed();
    }
  }

  private OutsideTasks outsideQueue() {
    if (outside == null) {
      synchronized (this) {
        if (outside == null) {
          outside = new OutsideQueue(this);
        }
      }
    }
    return requireNonNull(outside);
  }

  /** Settles the queued tasks if the group is cancelled, so that its wait needs no worker. */
  boolean dropOutsideTasksIfCancelled() {
    OutsideTasks tasks = outside;
    if (!group.isCancelled()) {
      return false;
    }
    // Under the lock no round ends, so tasks of the next one cannot be taken for cancelled.
    synchronized (this) {
      boolean cancelled = group.isCancelled();
      int dropped = 0;
      for (StealableChore<?> chore;
          cancelled && tasks != null && (chore = tasks.take()) != null;
          dropped++) {
        chore.drop();
      }
      if (dropped > 0) {
        group.countFinished(dropped);
      }
      return cancelled;
    }
  }

  /** Takes over tasks that the opener's fast path has counted. */
  void countForked(int tasks) {
    forked.addAndGet(tasks);
  }

  /**
   * Whether every task has finished. This ledger's counts only grow, so reading them in this order
   * can only overstate what was unfinished at the moment of the middle read.
   */
  boolean isDone() {
    int done = finished.get(MIDDLE);
    return done == group.talliedTasks() + forked.get();
  }

  void markUnawaited() {
    if (!unawaited) {
      unawaited = true;
    }
  }

  boolean hasUnawaitedTasks() {
    return !isDone() || unawaited || group.unreported != null;
  }

  void countFinished(int tasks) {
    finished.addAndGet(MIDDLE, tasks);
    wakeWaitersIfDone();
  }

  /** Follows a count. A waiter enlists and then reads the counts, so one sees the other. */
  void wakeWaitersIfDone() {
    if (!waiters.isEmpty() && isDone()) {
      waiters.wakeAll();
    }
  }

  /** Does what the opener's fast path leaves out. */
  void afterInlineTask() {
    collectInlineFailure();
    wakeWaitersIfDone();
  }

  void collectInlineFailure() {
    if (group.unreported != null) {
      synchronized (this) {
        Throwable failure = group.unreported;
        if (failure != null) {
          markUnawaited();
          fail(failure, group.openedOn());
          group.unreported = null;
        }
      }
    }
  }

  /** Records what a task threw, and cancels the group. */
  synchronized void fail(Throwable failure, Thread ranOn) {
    InterruptedException interrupt = Failures.interruptIn(failure);
    if (failure == interrupt && Failures.clearedFlag(interrupt)) {
      ranOn.interrupt(); // It may have been meant for a waiter, which only lent the task its stack.
    }
    boolean interrupted =
        interrupt != null || (failure instanceof CancellationException && ranOn.isInterrupted());
    // That is how a task obeys a cancellation.
    boolean obeyed =
        failure instanceof CancellationException && !ranOn.isInterrupted() && group.isCancelled();
    Round current = round;
    if (current.interrupt == null && !obeyed) {
      current.interrupt = interrupt;
    }
    for (Throwable real : interrupted || obeyed ? Failures.carriedBy(failure) : List.of(failure)) {
      if (current.failure == null) {
        current.failure = real;
        current.failedOn = ranOn;
      } else {
        Failures.suppress(current.failure, real, host());
      }
    }
    if (!obeyed) {
      CancellationTree.cancel(group);
    }
  }

  Round round() {
    return round;
  }

  /** Ends a round if all its tasks have finished, which makes the group ready for reuse. */
  boolean tryEnd(Round awaited) {
    if (!awaited.ended && isDone()) {
      end(awaited);
    }
    return awaited.ended;
  }

  private synchronized void end(Round awaited) {
    if (awaited.ended || !isDone()) {
      return;
    }
    collectInlineFailure();
    boolean cancelled = group.isCancelled();
    awaited.pastDeadline = cancelled && group.nanosLeft() == 0;
    stopDeadline();
    // The reset reports a cancellation that came after that look, or neither round would see it.
    awaited.cancelled = cancellation.reset() || cancelled;
    if (awaited.cancelled) {
      cancelledRounds = cancelledRounds + 1;
    }
    awaited.hadTasks = unawaited;
    unawaited = false;
    round = new Round();
    awaited.ended = true;
    waiters.wakeAll(); // One may have missed the end, if a new task was forked at once.
  }

  synchronized void setDeadline(long delayNanos) {
    StackHeadroom.require();
    stopDeadline();
    Round timed = round;
    CancellationTree.setExpiry(group, Expiry.after(delayNanos, host().timers()));
    if (delayNanos <= 0) {
      cancelUnlessEnded(timed);
    } else {
      deadline = host().timers().start(delayNanos, () -> cancelUnlessEnded(timed));
    }
  }

  /** Under the lock no round ends, so this cannot hit the next one instead. */
  synchronized void cancelUnlessEnded(Round meant) {
    if (!meant.ended) {
      CancellationTree.cancel(group);
    }
  }

  synchronized void stopDeadline() {
    CancellationTree.setExpiry(group, null);
    stopTimer();
  }

  /** Unlike {@link #stopDeadline}, this leaves it known whether a deadline cancelled the group. */
  synchronized void stopTimer() {
    if (deadline != null) {
      deadline.stop();
      deadline = null;
    }
  }
}
