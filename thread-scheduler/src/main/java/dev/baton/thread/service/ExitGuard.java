package dev.baton.thread.service;

import dev.baton.resource.ServiceThread;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the JVM alive while one scheduler has work that it must finish. Workers are daemons, so
 * that an idle scheduler never does; one thread that is no daemon stands for all the busy ones.
 */
public class ExitGuard {
  /** Saves a trickle of tasks from starting a thread for each, and delays an exit by this. */
  private static final long LINGER_NANOS = 50_000_000;

  private static final int ENDED = Integer.MIN_VALUE / 2;

  /** How many guards are held. */
  private static final AtomicInteger HELD = new AtomicInteger();

  private static final Keeper KEEPER = new Keeper();

  private final AtomicInteger holds = new AtomicInteger();

  public void hold() {
    int before = holds.getAndIncrement();
    if (before == 0) {
      HELD.incrementAndGet();
    }
    if (before >= 0) {
      KEEPER.tryStart();
    }
  }

  public void release() {
    if (holds.decrementAndGet() == 0) {
      releaseShared();
    }
  }

  /** Drops every hold for good. Called on termination. */
  public void end() {
    if (holds.getAndSet(ENDED) > 0) {
      releaseShared();
    }
  }

  private static void releaseShared() {
    // Pairs with Keeper.serve(), which sets its flag and then reads the count.
    if (HELD.decrementAndGet() == 0 && KEEPER.waiting) {
      KEEPER.unpark();
    }
  }

  private static final class Keeper extends ServiceThread {
    volatile boolean waiting;

    Keeper() {
      super("baton-keep-alive", /* daemon= */ false, LINGER_NANOS);
    }

    void tryStart() {
      try {
        ensureRunning();
      } catch (OutOfMemoryError refusal) {
        // The work has been accepted, and the next hold tries again.
      }
    }

    @Override
    protected boolean isNeeded() {
      return HELD.get() > 0;
    }

    @Override
    protected boolean serve() {
      waiting = true;
      boolean needed = isNeeded();
      if (needed) {
        LockSupport.park(this);
      }
      waiting = false;
      return needed;
    }
  }
}
