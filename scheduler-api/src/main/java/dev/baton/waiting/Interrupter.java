package dev.baton.waiting;

import dev.baton.Context.BlockingCall;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import org.jspecify.annotations.Nullable;

/** A wait that happens in someone else's code, so that only an interrupt can end it. */
public final class Interrupter extends Waiter {
  private final Thread thread = Thread.currentThread();

  // Guarded by this.
  private boolean interrupted;
  private boolean ended;

  private Interrupter(ExecutionContext context) {
    super(context, /* interruptible= */ false);
  }

  /** Calls a blocking body, and interrupts it if the calling task is cancelled. */
  public static <T extends @Nullable Object, X extends Exception> T call(
      Object site, BlockingCall<T, X> body) throws X {
    ExecutionContext context = ExecutionContext.current();
    return BlockingSections.run(site, () -> new Interrupter(context).guard(context, body));
  }

  private <T extends @Nullable Object, X extends Exception> T guard(
      ExecutionContext context, BlockingCall<T, X> body) throws X {
    Scope scope = context.cursor.scope;
    commit();
    try {
      if (scope != null) {
        scope.watch(this);
      }
      if (context.isCancelled()) {
        throw Failures.cancelled();
      }
      return body.call();
    } catch (Exception failure) {
      if (isInterruption(failure) && context.isCancelled()) {
        throw Failures.cancelledBy(failure);
      }
      throw failure;
    } finally {
      end();
      if (scope != null) {
        scope.unwatch(this);
      }
    }
  }

  private static boolean isInterruption(Exception failure) {
    return failure instanceof InterruptedException
        || failure instanceof InterruptedIOException
        || failure instanceof ClosedByInterruptException;
  }

  @Override
  synchronized void resume() {
    if (!ended) {
      interrupted = true;
      thread.interrupt();
    }
  }

  /** After this, the interrupt is neither on its way nor pending on the thread. */
  private synchronized void end() {
    ended = true;
    if (interrupted) {
      Thread.interrupted();
    }
  }
}
