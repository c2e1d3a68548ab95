package dev.baton.internal;

import static java.util.Objects.requireNonNull;

import dev.baton.Task;
import dev.baton.TaskGroup;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/** What a task group needs once more than its opener is involved: counts, outcome and waiters. */
final class GroupLedger {
  private static final int PRUNING_PERIOD = 64;
  private static final int MIDDLE = 16;

  final ForkGroup group;
  final @Nullable Host host;

  /** The scheduler whose contexts run the group's tasks, or the stretch of code that it marks. */
  final @Nullable Host runsOn;

  final Thread maker = Thread.currentThread();
  final CancellationNode cancellation = new CancellationNode();
  final WaitList waiters;
  final Round firstRound = new Round();

  /** Set once a close has waited for the last task. */
  volatile boolean released;

  /** The next in {@link ExecutionContext#owed}. */
  @Nullable GroupLedger nextOwed;

  private final AtomicInteger forked = new AtomicInteger();

  /** One counter, mid-array so that the workers that fight over it leave the other fields alone. */
  private final AtomicIntegerArray finished = new AtomicIntegerArray(2 * MIDDLE);

  private volatile boolean unawaited;
  private volatile Round round = firstRound;
  private volatile @Nullable Queue<PostedChore> posted;
  private Timers.@Nullable Timer deadline;

  /** The tasks between one await and the next. Every waiter of a round gets its outcome. */
  static final class Round {
    // Guarded by the ledger until ended is set.
    @Nullable Throwable failure;
    boolean cancelled;
    volatile boolean ended;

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
        throw Failures.cancelledBy(interrupt);
      }
    }
  }

  GroupLedger(ForkGroup group, @Nullable Host host) {
    this.group = group;
    this.host = host;
    this.runsOn = host != null ? host : ExecutionContext.current().home;
    this.waiters = new WaitList(group);
  }

  Host host() {
    return requireNonNull(host);
  }

  /** Forks for anyone but the opener at home. */
  <T extends @Nullable Object> Task<T> fork(ExecutionContext context, Callable<T> body) {
    if (!context.runsTasksOf(host())) {
      return post(body, host()::post);
    }
    StealableChore<T> chore = new StealableChore<>(group, context.propagating(body));
    if (context.queue.isSpent()) {
      context.renewQueue();
    }
    group.markShared();
    forked.incrementAndGet();
    try {
      refuseIfClosed();
      context.queue.push(chore);
    } catch (StackOverflowError overflow) {
      forked.decrementAndGet(); // As deep as the increment, which had room.
      throw overflow;
    }
    if (context.searchers.isZero()) {
      context.signalWork();
    }
    return chore;
  }

  /** Follows the count of a task. Pairs with a close, which sets the flag and then reads counts. */
  private void refuseIfClosed() {
    if (group.isClosed()) {
      StackHeadroom.require();
      countFinished();
      throw Failures.closed();
    }
  }

  /** Forks through one of the scheduler's FIFOs. */
  <T extends @Nullable Object> Task<T> post(Callable<T> body, Executor scheduler) {
    StealableChore<T> chore =
        new StealableChore<>(group, Propagation.around(host().policy(), body));
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      post(new PostedChore(chore), scheduler);
    }
    return chore;
  }

  private void post(PostedChore ticket, Executor scheduler) {
    Queue<PostedChore> tickets = postedChores();
    group.markShared();
    int count = forked.incrementAndGet();
    try {
      if (group.isClosed()) {
        throw Failures.closed();
      }
      tickets.add(ticket);
      scheduler.execute(ticket);
    } catch (RuntimeException | Error refusal) {
      if (ticket.claim() != null) {
        countFinished();
        throw refusal;
      }
    }
    if (count % PRUNING_PERIOD == 0) {
      prune(tickets);
    }
    if (CancellationTree.isCancelled(group)) {
      ticket.abandon(); // A waiter may already have dropped the others and gone back to sleep.
    }
  }

  private Queue<PostedChore> postedChores() {
    if (posted == null) {
      synchronized (this) {
        if (posted == null) {
          posted = new ConcurrentLinkedQueue<>();
        }
      }
    }
    return requireNonNull(posted);
  }

  /** Claims a task that is waiting in a FIFO, so that a waiter can run or drop it. */
  @Nullable StealableChore<?> claimPosted() {
    Queue<PostedChore> tickets = posted;
    if (tickets != null) {
      for (PostedChore ticket = tickets.poll(); ticket != null; ticket = tickets.poll()) {
        StealableChore<?> chore = ticket.claim();
        if (chore != null) {
          return chore;
        }
      }
    }
    return null;
  }

  /** Forgets tickets that have been used, so that a group that is never awaited does not grow. */
  private static void prune(Queue<PostedChore> tickets) {
    Iterator<PostedChore> oldestFirst = tickets.iterator();
    while (oldestFirst.hasNext() && oldestFirst.next().isClaimed()) {
      oldestFirst.remove();
    }
  }

  /** Changes whenever a task is forked. */
  int forkCount() {
    return forked.get() + group.forked;
  }

  /**
   * Whether every task has finished. The counts only grow, and the finished ones are read first: a
   * task's fork, and those that it made, come before its finish, so equal sums miss no task.
   */
  boolean isDone() {
    int done = group.finished + finished.get(MIDDLE);
    return done == forkCount();
  }

  void markUnawaited() {
    if (!unawaited) {
      unawaited = true;
    }
  }

  boolean hasUnawaitedTasks() {
    return !isDone() || unawaited || group.unreported != null;
  }

  void countFinished() {
    finished.incrementAndGet(MIDDLE);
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
        failure instanceof CancellationException
            && !ranOn.isInterrupted()
            && CancellationTree.isCancelled(group);
    Round current = round;
    if (current.interrupt == null && !obeyed) {
      current.interrupt = interrupt;
    }
    for (Throwable real : interrupted || obeyed ? Failures.carriedBy(failure) : List.of(failure)) {
      if (current.failure == null) {
        current.failure = real;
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
    boolean cancelled = CancellationTree.isCancelled(group);
    stopDeadline();
    // The reset reports a cancellation that came after that look, or neither round would see it.
    awaited.cancelled = cancellation.reset() || cancelled;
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
    if (delayNanos <= 0) {
      expire(timed);
    } else {
      deadline = host().timers().start(delayNanos, () -> expire(timed));
    }
  }

  private synchronized void expire(Round timed) {
    if (!timed.ended) {
      CancellationTree.cancel(group);
    }
  }

  synchronized void stopDeadline() {
    if (deadline != null) {
      deadline.stop();
      deadline = null;
    }
  }
}
