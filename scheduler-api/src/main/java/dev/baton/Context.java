package dev.baton;

import dev.baton.fork.Scopes;
import dev.baton.waiting.BlockingSections;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stack that a task runs on. A context that waits through these methods gives its virtual
 * processor to other work. All of them work on outside threads too.
 *
 * <p>A forked task that runs on its parent's stack shares that context.
 */
public interface Context {
  /** Returns the caller's context, for another thread to unblock. It serves this chore only. */
  static Context current() {
    return ExecutionContext.current().token();
  }

  /**
   * Waits for {@link #unblock()}, which may also come first.
   *
   * @throws java.util.concurrent.CancellationException if the task is cancelled meanwhile
   */
  static void block() throws InterruptedException {
    ExecutionContext.current().token().block();
  }

  /** Lets other ready work run first. Ignores interrupts and cancellation. */
  static void yieldNow() {
    ExecutionContext.current().yieldNow();
  }

  /**
   * Sleeps for at least the duration. Zero or less only yields.
   *
   * @throws java.util.concurrent.CancellationException if the task is cancelled meanwhile
   */
  static void sleep(Duration duration) throws InterruptedException {
    Waits.throwIfInterrupted();
    long nanos = Waits.nanos(duration);
    if (nanos <= 0) {
      yieldNow();
    } else {
      Waits.until(() -> false, List.of(), nanos);
    }
  }

  /**
   * Calls code that blocks, such as I/O, while other work has the virtual processor. Blocking that
   * is not declared this way is noticed too, but milliseconds later. A call that has nearly always
   * returned within microseconds keeps the virtual processor until it is seen to block. Interrupts
   * reach the body.
   */
  static <T extends @Nullable Object, X extends Exception> T blocking(BlockingCall<T, X> body)
      throws X {
    return BlockingSections.run(body, body);
  }

  /**
   * Like {@link #blocking(BlockingCall)}, without a result. An overloaded method needs a lambda:
   * {@code () -> latch.await()}.
   */
  static <X extends Exception> void blocking(BlockingAction<X> body) throws X {
    BlockingSections.run(body, Scopes.asCall(body));
  }

  /**
   * Ends this context's {@link #block()}, or makes its next one return at once.
   *
   * @throws IllegalStateException if called by the context itself, or twice without a block
   */
  void unblock();

  /** Whether the context is in {@link #block()} and has not been unblocked. */
  boolean isBlocked();

  /**
   * A body with a result, whose exception type its caller gets back. Being the subtype, it is what
   * a reference to an overloaded method, such as {@code in::read}, is taken for.
   */
  @FunctionalInterface
  interface BlockingCall<T extends @Nullable Object, X extends Exception>
      extends BlockingAction<X> {
    T call() throws X;

    @Override
    default void run() throws X {
      call();
    }
  }

  /** A body without a result, whose exception type its caller gets back. */
  @FunctionalInterface
  interface BlockingAction<X extends Exception> {
    void run() throws X;
  }
}
