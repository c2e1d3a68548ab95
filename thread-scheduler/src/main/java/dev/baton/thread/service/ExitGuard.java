package dev.baton.thread.service;

import dev.baton.resource.threads.ServiceThread;
import dev.baton.resource.threads.ThreadOrigin;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the JVM alive while one scheduler has work that it must finish. Workers are daemons, so
 * that an idle scheduler never does; one thread that is no daemon stands for all the busy ones of a
 * thread group. It is in that group, because a host such as Maven waits only for the threads there.
 */
public class ExitGuard {
  /** Saves a trickle of tasks from starting a thread for each, and delays an exit by this. */
  private static final long LINGER_NANOS = 50_000_000;

  private static final int ENDED = Integer.MIN_VALUE / 2;

  /** The values are weak too, since each refers to its key. Guarded by the class. */
  private static final Map<ThreadGroup, WeakReference<Keeper>> KEEPERS = new WeakHashMap<>();

  private final Keeper keeper;
  private final AtomicInteger holds = new AtomicInteger();

  public ExitGuard(ThreadOrigin origin) {
    keeper = keeperFor(origin);
  }

  private static synchronized Keeper keeperFor(ThreadOrigin origin) {
    WeakReference<Keeper> known = KEEPERS.get(origin.group());
    Keeper keeper = known == null ? null : known.get();
    if (keeper == null) {
      keeper = new Keeper(origin.withSharedClassLoader());
      KEEPERS.put(origin.group(), new WeakReference<>(keeper));
    }
    return keeper;
  }

  public void hold() {
    int before = holds.getAndIncrement();
    if (before == 0) {
      keeper.held.incrementAndGet();
    }
    if (before >= 0) {
      keeper.tryStart();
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

  private void releaseShared() {
    // Pairs with Keeper.serve(), which sets its flag and then reads the count.
    if (keeper.held.decrementAndGet() == 0 && keeper.waiting) {
      keeper.unpark();
    }
  }

  private static final class Keeper extends ServiceThread {
    /** How many of its guards are held. */
    final AtomicInteger held = new AtomicInteger();

    volatile boolean waiting;

    Keeper(ThreadOrigin origin) {
      super("baton-keep-alive", origin, /* daemon= */ false, LINGER_NANOS);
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
      return held.get() > 0;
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
