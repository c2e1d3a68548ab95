package dev.baton.resource;

import dev.baton.resource.allocation.Allocator;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that does what no event prompts. While schedulers contend it ends turns and notices
 * overdue recalls; while any works it follows the budget; otherwise it sleeps without a timeout. It
 * ends soon after the last scheduler.
 */
final class Monitor {
  /** Somewhat more than the grace, so that a recall made at one tick is overdue by the next. */
  static final long TICK_NANOS = Allocator.GRACE_NANOS + 1_000_000;

  /** How long a reading of the budget serves for work that comes only now and then. */
  private static final long QUIET_LIFETIME_NANOS = 10_000_000_000L;

  /** For programs that make one short-lived scheduler after another. */
  private static final long LINGER_NANOS = 1_000_000_000;

  private final ResourceManager manager;
  private final boolean enabled;

  // Guarded by this.
  private final Set<SchedulerProxy> members = new HashSet<>();
  private long emptySince;

  private volatile @Nullable Thread thread;

  // The monitor writes each before it looks for the condition that would end its sleep; others
  // bring that condition about and then read these. So one side always sees the other.
  private volatile boolean ticking;
  private volatile boolean dormant;

  /** A monitor that is not enabled leaves ticks to a test. */
  Monitor(ResourceManager manager, boolean enabled) {
    this.manager = manager;
    this.enabled = enabled;
  }

  synchronized void enter(SchedulerProxy proxy) {
    if (enabled && thread == null) {
      Thread started = new MonitorThread();
      Priorities.startService(started);
      thread = started; // It begins by taking this lock, so it misses no unpark.
    }
    members.add(proxy);
  }

  synchronized void leave(SchedulerProxy proxy) {
    if (members.remove(proxy) && members.isEmpty()) {
      emptySince = System.nanoTime();
      noteActivity();
    }
  }

  private synchronized boolean isDeserted() {
    return members.isEmpty();
  }

  private synchronized boolean tryEnd() {
    boolean ends = members.isEmpty() && System.nanoTime() - emptySince >= LINGER_NANOS;
    if (ends) {
      thread = null;
    }
    return ends;
  }

  void noteActivity() {
    if (dormant) {
      dormant = false;
      LockSupport.unpark(thread);
    }
  }

  void noteContention() {
    if (!ticking) {
      LockSupport.unpark(thread);
    }
  }

  private final class MonitorThread extends Thread {
    MonitorThread() {
      super(null, null, "baton-resource-manager", 0, false);
      setDaemon(true);
      setContextClassLoader(null);
    }

    @Override
    public void run() {
      manager.unpinCurrentThread();
      while (!tryEnd()) {
        try {
          watch(manager.rebalancer());
        } catch (RuntimeException | Error e) {
          // Without this thread a scheduler could wait for ever, so it outlives a full heap.
          Notices.report(e);
          LockSupport.parkNanos(this, ResourceManager.BUDGET_LIFETIME_NANOS);
        }
        Thread.interrupted();
      }
    }

    private void watch(Rebalancer rebalancer) {
      ticking = false;
      if (rebalancer.isContended()) {
        ticking = true;
        LockSupport.parkNanos(this, TICK_NANOS);
        rebalancer.rebalance();
        manager.refreshBudget();
        return;
      }
      dormant = true;
      boolean busy = rebalancer.isAnyActive();
      if (!busy && !isDeserted()) {
        LockSupport.park(this);
      }
      dormant = false;
      // A reading costs as much as a hundred brief tasks, which need only the one core that any
      // budget has. So how often it is made follows how much of the time something runs.
      manager.refreshBudget(busy ? ResourceManager.BUDGET_LIFETIME_NANOS : QUIET_LIFETIME_NANOS);
      // Brief work must not wake this thread each time, so it lets one period pass in any case.
      if (!rebalancer.isContended()) {
        LockSupport.parkNanos(this, ResourceManager.BUDGET_LIFETIME_NANOS);
      }
    }
  }
}
