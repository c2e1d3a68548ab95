package dev.baton;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs messages one at a time on a scheduler's workers, by deadline and then in the order posted.
 * Each message sees what the ones before it wrote. A loop has no thread: an idle one costs only its
 * memory, and needs no quitting.
 *
 * <p>Any thread may call any method. A message may carry a token to find it by, which is compared
 * with {@code equals}. Posting returns false once the loop has quit or its scheduler has shut down.
 * What a message throws goes to the scheduler's handler, and the loop carries on.
 *
 * <p>Finding or removing messages takes time in proportion to the backlog.
 */
public interface MessageLoop extends Executor {
  String name();

  /**
   * Posts a message.
   *
   * @throws java.util.concurrent.RejectedExecutionException where posting would return false
   */
  @Override
  void execute(Runnable message);

  /** Posts a message that is due now. */
  default boolean post(Runnable message) {
    return post(message, null);
  }

  boolean post(Runnable message, @Nullable Object token);

  /** Posts a message that is due after a delay. A negative delay counts as none. */
  default boolean postDelayed(Runnable message, Duration delay) {
    return postDelayed(message, delay, null);
  }

  boolean postDelayed(Runnable message, Duration delay, @Nullable Object token);

  /**
   * Posts a message that is due at a time on the scale of {@link System#nanoTime()}. A time in the
   * past puts it ahead of the messages that became due since.
   */
  default boolean postAt(Runnable message, long nanoTime) {
    return postAt(message, nanoTime, null);
  }

  boolean postAt(Runnable message, long nanoTime, @Nullable Object token);

  /** Whether a message with this token is pending: accepted, and neither started nor removed. */
  boolean has(Object token);

  /** Whether a pending message and its token, which may be null, pass a test. */
  boolean hasMatching(BiPredicate<? super Runnable, @Nullable Object> test);

  /** Removes the pending messages with this token, and returns how many. They will never run. */
  int remove(Object token);

  /** Removes the pending messages that, with their tokens, pass a test, and returns how many. */
  int removeMatching(BiPredicate<? super Runnable, @Nullable Object> test);

  /** How many messages are pending, delayed ones included. Takes constant time. */
  int backlog();

  /**
   * Refuses further posts and drops every pending message. One that is running finishes.
   *
   * @return the dropped messages, in the order in which they would have run
   */
  List<Runnable> quit();

  /** Like {@link #quit()}, but the messages that are already due still run. */
  List<Runnable> quitSafely();

  /**
   * Completes when the loop has quit, or its scheduler has shut down, and its last message has
   * ended. The value is every message that was dropped by quitting or by the scheduler's end.
   */
  CompletionStage<List<Runnable>> termination();
}
