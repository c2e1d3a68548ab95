package dev.baton.internal;

import org.jspecify.annotations.Nullable;

/** A thread that is not Baton's. It holds no virtual processor, so it waits by simply sleeping. */
final class OutsideContext extends ExecutionContext {
  private static final SearcherCount UNUSED = new SearcherCount();

  private final Parker parker;

  OutsideContext(Parker parker) {
    super(Thread.currentThread(), null, UNUSED);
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
    Waits.yieldToSystem();
  }

  @Override
  protected long spinNanos() {
    return 0; // Spinning would take a CPU from the workers that it waits for.
  }

  @Override
  protected boolean repay() {
    return true;
  }

  @Override
  protected @Nullable StealableChore<?> stealWithin(ForkGroup group) {
    return null;
  }

  @Override
  protected void listQueue() {}

  @Override
  protected void signalWork() {}

  @Override
  protected void stepAside() {}

  @Override
  protected void leave() {}
}
