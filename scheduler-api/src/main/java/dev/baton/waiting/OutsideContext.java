package dev.baton.waiting;

import dev.baton.internal.Spin;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A thread that is not Baton's. It holds no virtual processor, so it waits by simply sleeping.
 *
 * <p>The thread may be a container's, and outlive the application that brought Baton. So it holds
 * this context weakly unless a scheduler is attached. Whatever else depends on the context, such as
 * a wait, an open group or a token, refers to it; if nothing does, a new one is as good.
 */
final class OutsideContext extends ExecutionContext {
  /** Outlasts the context, so that an early unblock is not lost with it. */
  private static final ThreadLocal<AtomicInteger> BALANCE = new ThreadLocal<>();

  private final WeakReference<OutsideContext> weakly = new WeakReference<>(this);
  private final Parker parker;

  OutsideContext(Parker parker) {
    super(Thread.currentThread(), null);
    this.parker = parker;
    parker.outsider = this;
  }

  @Override
  Object handle() {
    return attachment() == null ? weakly : this;
  }

  @Override
  BlockToken newToken() {
    if (BALANCE.get() == null) {
      BALANCE.set(new AtomicInteger());
    }
    return new BlockToken(thread, BALANCE.get(), this);
  }

  @Override
  protected void suspend(Waiter waiter, long timeoutNanos) {
    if (!waiter.commit()) {
      return;
    }
    Deadline deadline = new Deadline(timeoutNanos);
    while (!waiter.isDecided()) {
      long left = deadline.nanosLeft();
      if (left <= 0) {
        waiter.wake(Waiter.Outcome.TIMED_OUT);
      } else {
        parker.park(left);
        waiter.noteInterrupt();
      }
    }
  }

  @Override
  protected void resume() {
    parker.unpark();
  }

  @Override
  public void yieldNow() {
    Spin.yieldToSystem();
  }

  @Override
  public long spinNanos() {
    return 0; // Spinning would take a CPU from the workers that it waits for.
  }

  @Override
  protected boolean repay() {
    return true;
  }

  @Override
  protected void stepAside() {}
}
