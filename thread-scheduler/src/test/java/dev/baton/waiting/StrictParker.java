package dev.baton.waiting;

import dev.baton.verification.Signal;

/**
 * A parker that never times out or wakes by chance, so that a lost wake-up is a hang. Lincheck lets
 * every {@code LockSupport.park} return at once, which would hide one.
 */
public final class StrictParker extends Parker {
  /** The thread itself holds its context only weakly. */
  private static final ThreadLocal<OutsideContext> ADOPTED = new ThreadLocal<>();

  private final Signal permit = new Signal();

  public StrictParker(Thread thread) {
    super(thread);
  }

  /** Gives the calling outside thread a fresh context that sleeps strictly. */
  public static void adoptCurrentThread() {
    ADOPTED.set(new OutsideContext(new StrictParker(Thread.currentThread())));
    ExecutionContext.setCurrent(ADOPTED.get());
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
