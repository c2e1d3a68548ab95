package dev.baton;

import dev.baton.Context.BlockingAction;
import dev.baton.Context.BlockingCall;
import dev.baton.cancel.Expiry;
import dev.baton.fork.Scopes;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.Interrupter;
import dev.baton.waiting.Scope;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The running task's side of cancellation. A cancelled task gets a {@link
 * java.util.concurrent.CancellationException} from {@link #check()}, from {@link TaskGroup#await},
 * from {@link Parallel}'s algorithms and from Baton's waits, and nowhere else. If a deadline
 * cancelled it, that is a {@link DeadlineExceededException}.
 */
public final class Cancellation {
  private Cancellation() {}

  /**
   * Whether the running task is cancelled. Cheap enough for every turn of a long loop, where it
   * also lets the task give a recalled core back.
   */
  public static boolean isRequested() {
    return ExecutionContext.current().checkpoint();
  }

  /** Throws if {@link #isRequested()}. */
  public static void check() {
    if (isRequested()) {
      throw Failures.cancelled();
    }
  }

  /**
   * The time until the nearest deadline of the groups and tokens around the running task, to pass
   * on as a timeout. It is zero if that has passed or the task is cancelled, and otherwise empty if
   * there is none.
   */
  public static Optional<Duration> timeLeft() {
    ExecutionContext context = ExecutionContext.current();
    Scope scope = context.cursor.scope;
    long nanos = scope == null ? Waits.FOREVER : scope.nanosLeft();
    return Expiry.timeLeft(context.isCancelled() ? 0 : nanos);
  }

  /** Calls a body, such as clean-up, that the cancellation of enclosing groups does not reach. */
  public static <T extends @Nullable Object, X extends Exception> T shielded(
      BlockingCall<T, X> body) throws X {
    return Scopes.shielded(body);
  }

  /** Like {@link #shielded(BlockingCall)}, without a result. */
  public static <X extends Exception> void shielded(BlockingAction<X> body) throws X {
    shielded(Scopes.asCall(body));
  }

  /**
   * Like {@link Context#blocking(BlockingCall)}, but cancelling the task interrupts the body. That
   * interrupt comes out as a {@link java.util.concurrent.CancellationException}, and leaves no
   * flag.
   */
  public static <T extends @Nullable Object, X extends Exception> T interruptibly(
      BlockingCall<T, X> body) throws X {
    return Interrupter.call(body, body);
  }

  /** Like {@link #interruptibly(BlockingCall)}, without a result. */
  public static <X extends Exception> void interruptibly(BlockingAction<X> body) throws X {
    Interrupter.call(body, Scopes.asCall(body));
  }

  /** Calls a body whose waits, groups and parallel algorithms a token cancels. */
  public static <T extends @Nullable Object, X extends Exception> T under(
      CancellationToken token, BlockingCall<T, X> body) throws X {
    return Scopes.under(token, body);
  }

  /** Like {@link #under(CancellationToken, BlockingCall)}, without a result. */
  public static <X extends Exception> void under(CancellationToken token, BlockingAction<X> body)
      throws X {
    under(token, Scopes.asCall(body));
  }
}
