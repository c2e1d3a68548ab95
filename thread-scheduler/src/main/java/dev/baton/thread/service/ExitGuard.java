package dev.baton.thread.service;

import dev.baton.resource.Priorities;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JVM alive while one scheduler has work that it must finish. Workers are daemons, so
 * that an idle scheduler never does; one thread that is no daemon stands for all the busy ones.
 */
public class ExitGuard {
  /** Saves a trickle of tasks from starting a thread for each, and delays an exit by twice this. */
  private static final long LINGER_NANOS = 50_000_000;

  private static final int ENDED = Integer.MIN_VALUE / 2;

  /** How many guards are held. */
  private static final AtomicInteger HELD = new AtomicInteger();

  /** Whether any was held since the thread last looked. */
  private static volatile boolean used;

  private static volatile @Nullable Keeper keeper;

  private final AtomicInteger holds = new AtomicInteger();

  public void hold() {
    int before = holds.getAndIncrement();
    if (before == 0) {
      HELD.incrementAndGet();
      used = true;
    }
    // Pairs with tryEnd(), which clears the field and then reads the count.
    if (before >= 0 && keeper == null) {
      start();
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
    // Pairs with Keeper.run(), which sets its flag and then reads the count.
    Keeper thread = HELD.decrementAndGet() == 0 ? keeper : null;
    if (thread != null && thread.waiting) {
      LockSupport.unpark(thread);
    }
  }

  private static synchronized void start() {
    if (keeper == null) {
      try {
        Keeper started = new Keeper();
        Priorities.startService(started);
        keeper = started;
      } catch (OutOfMemoryError refusal) {
        // The work has been accepted, and the next hold tries again.
      }
    }
  }

  private static synchronized boolean tryEnd(Keeper caller) {
    keeper = null;
    if (HELD.get() > 0) {
      keeper = caller;
    }
    return keeper == null;
  }

  private static final class Keeper extends Thread {
    volatile boolean waiting;

    Keeper() {
      super(null, null, "baton-keep-alive", 0, /* inheritThreadLocals= */ false);
      setDaemon(false);
      setContextClassLoader(null);
    }

    @Override
    public void run() {
      do {
        do {
          used = false;
          Thread.interrupted();
          LockSupport.parkNanos(this, LINGER_NANOS);
        } while (used);
        waiting = true;
        while (HELD.get() > 0) {
          Thread.interrupted();
          LockSupport.park(this);
        }
        waiting = false;
      } while (!tryEnd(this));
    }
  }
}
