package dev.baton.waiting;

import dev.baton.verification.Signal;

/** A parker that never times out or wakes by chance, so that a lost wake-up is a hang. */
public final class StrictParker extends Parker {
  private final Signal permit = new Signal();

  public StrictParker(Thread thread) {
    super(thread);
  }

  /** Gives the calling outside thread a fresh context that sleeps strictly. */
  public static void adoptCurrentThread() {
    ExecutionContext.setCurrent(new OutsideContext(new StrictParker(Thread.currentThread())));
  }

  @Override
  public void park(long nanos) {
    permit.take();
  }

  @Override
  public void unpark() {
    permit.give();
  }
}
