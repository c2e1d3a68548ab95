package dev.baton;

import dev.baton.cancel.CancellationTree;
import dev.baton.fork.ForkGroup;
import dev.baton.fork.LimitedGroup;
import dev.baton.waiting.ExecutionContext;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that are awaited and cancelled together.
 *
 * <p>Any thread may use a group, and its own tasks may add more. A group opened inside a task is
 * nested in that task's group, and is cancelled with it. After {@code await} a group is as new. To
 * await tasks one at a time, use a {@link TaskSet}.
 */
public interface TaskGroup extends AutoCloseable {
  /** How a group ended, if no task failed. */
  enum Status {
    COMPLETED,
    CANCELLED
  }

  /**
   * Opens a group on {@link Scheduler#current()}.
   *
   * @throws StackOverflowError if groups would be nested more than 30,000 deep
   */
  static TaskGroup open() {
    return ForkGroup.open(ExecutionContext.current());
  }

  /** Opens a group that a token cancels for good. */
  static TaskGroup open(CancellationToken token) {
    return CancellationTree.follow(ForkGroup.open(ExecutionContext.current()), token);
  }

  /**
   * Opens a group that has at most so many tasks begun or queued. At that limit a fork waits, and
   * runs nothing meanwhile. An interrupt cancels the group and keeps the flag, and once the group
   * is cancelled a fork drops its task instead of waiting. The group's own tasks never wait: what
   * they fork at the limit starts when there is room. A waiting fork needs another context to run
   * the tasks, so {@code maxContexts} must be at least 2.
   *
   * @throws IllegalArgumentException if the limit is less than 1
   */
  static TaskGroup open(int maxInFlight) {
    return new LimitedGroup(ExecutionContext.current(), maxInFlight);
  }

  /**
   * Queues a task with a result.
   *
   * @throws IllegalStateException if the group is closed
   * @throws java.util.concurrent.RejectedExecutionException if the scheduler has shut down and the
   *     caller is not one of its tasks
   */
  <T extends @Nullable Object> Task<T> fork(Callable<T> body);

  /** Queues a task without a result, as {@link #fork} does. */
  void run(Action body);

  /**
   * Waits until every task has finished or been dropped. Meanwhile a worker runs tasks of this
   * group and of groups nested in it, and no others.
   *
   * <p>The first exception of a task cancels the group and is thrown here, a checked one inside a
   * {@link java.util.concurrent.CompletionException}, with later ones suppressed. An interrupt
   * cancels the group; the wait still lasts until running tasks have stopped, and keeps the flag. A
   * task that ends with {@link InterruptedException} also cancels the group, and that exception is
   * then the cause of the one thrown here.
   *
   * <p>An outside thread runs none of the tasks, unless 16 or more are queued and it can borrow a
   * free virtual processor. A task's {@code InterruptedException} sets the waiter's flag only if a
   * wait of the JDK's or Baton's threw it on the waiter's own thread. If a real failure was
   * suppressed on that exception, or on a cancellation, as the task unwound, this throws that
   * failure.
   *
   * @throws java.util.concurrent.CancellationException if the group was cancelled
   * @throws IllegalStateException if called by one of the group's own tasks
   */
  void await();

  /** Like {@link #await}, but returns a cancellation instead of throwing it. */
  Status awaitStatus();

  /**
   * Drops the tasks that have not started, here and in nested groups, and ends the cooperative
   * waits of those that have. Running code is not interrupted: see {@link Cancellation#check()}.
   */
  void cancel();

  /**
   * Cancels the group after a delay, unless its {@code await} has returned by then. That and the
   * tasks' waits then throw {@link DeadlineExceededException}. Tasks can read {@link
   * Cancellation#timeLeft()}.
   */
  void cancelAfter(Duration delay);

  /** Whether this group, or one that it is nested in, is cancelled. */
  boolean isCancelled();

  /**
   * Closes the group, and never leaves a task running.
   *
   * <p>Within about 8 KB of the stack's end this may itself overflow. The group is then cancelled
   * and waited for by the next {@code await} on that stack that has room, or when its opener's task
   * ends. Only in the last few hundred bytes, where the JVM refuses the call, do its tasks run
   * unawaited.
   *
   * @throws IllegalStateException if tasks were not awaited; they have been cancelled and waited
   *     for, and the cause is the first exception among them
   */
  @Override
  void close();
}
