package dev.baton.waiting;

import dev.baton.internal.Spin;

/** A thread that is not Baton's. It holds no virtual processor, so it waits by simply sleeping. */
final class OutsideContext extends ExecutionContext {

  private final Parker parker;

  OutsideContext(Parker parker) {
    super(Thread.currentThread(), null);
    this.parker = parker;
    parker.outsider = this;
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
