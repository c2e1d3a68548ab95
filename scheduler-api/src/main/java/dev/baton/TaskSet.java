package dev.baton;

import dev.baton.fork.ForkSet;
import dev.baton.waiting.ExecutionContext;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Tasks whose outcomes are awaited one at a time: a given task's, the next to finish, or the first
 * success. It suits calls to other services. Unlike in a {@link TaskGroup}, a failure cancels no
 * other task, and no task runs on a waiter's stack.
 *
 * <p>Any thread may use a set. One opened inside a task is cancelled with that task, and it stays
 * cancelled. Each wait throws {@link InterruptedException} if its thread is interrupted, and {@link
 * java.util.concurrent.CancellationException} if the set or the caller is cancelled, before what it
 * waits for is there.
 *
 * <p>An exception that a task throws once the set is cancelled, other than for that cancellation,
 * goes to the policy's handler.
 */
public sealed interface TaskSet<T extends @Nullable Object> extends AutoCloseable permits ForkSet {
  /** A task of a set. */
  interface Member<T extends @Nullable Object> extends Task<T> {
    /** Waits for this task alone, and returns its {@link #result()}. */
    T await() throws InterruptedException;
  }

  /** Opens a set on {@link Scheduler#current()}. */
  static <T extends @Nullable Object> TaskSet<T> open() {
    return new ForkSet<>(ExecutionContext.current());
  }

  /** Queues a task, as {@link TaskGroup#fork} does. */
  Member<T> fork(Callable<? extends T> body);

  /** Whether there is a task, finished or not, whose outcome nobody has had. */
  boolean hasNext();

  /**
   * Waits until such a task has finished, and returns it. Tasks come in the order in which they
   * finished, each once.
   *
   * @throws java.util.NoSuchElementException unless {@link #hasNext()}
   */
  Member<T> awaitNext() throws InterruptedException;

  /**
   * Returns the result of the first task to succeed, and cancels the set. Tasks that have failed
   * are passed over. If all fail, it throws the first exception as {@link TaskGroup#await} does.
   *
   * @throws java.util.NoSuchElementException if no task is left to succeed or fail
   */
  T awaitFirstSuccess() throws InterruptedException;

  /**
   * Waits until a task has succeeded, and changes nothing. Returns false if the time runs out, or
   * as soon as all have failed: the moment to fork another.
   */
  boolean awaitSuccess(Duration timeout) throws InterruptedException;

  /** Cancels the tasks, as {@link TaskGroup#cancel} does. */
  void cancel();

  /** Cancels the set after a delay. Its waits then throw {@link DeadlineExceededException}. */
  void cancelAfter(Duration delay);

  /**
   * Limits how long {@link #close} waits for tasks that ignore their cancellation, as one in a
   * socket read does. Those that are left behind run on, keep their scheduler from terminating, and
   * show in its dumps and in {@link Scheduler#tasksLeftBehind()}.
   */
  void leaveBehindAfter(Duration grace);

  /** How many tasks {@link #close} has left behind. */
  int leftBehind();

  /**
   * Cancels the tasks that have not finished, and waits for them in spite of any interrupt or
   * cancellation. If tasks had failed and nobody has had their outcome, it throws the first of
   * their exceptions as {@link TaskGroup#await} does.
   *
   * @throws IllegalStateException if called by one of the set's own tasks
   */
  @Override
  void close();
}
