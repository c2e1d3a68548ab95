package dev.baton.resource;

import dev.baton.resource.allocation.Allocator;
import dev.baton.resource.threads.ServiceThread;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that does what no event prompts. While schedulers contend it ends turns and notices
 * overdue recalls; while any works it follows the budget; otherwise it sleeps without a timeout. It
 * ends soon after the last scheduler.
 */
final class Monitor extends ServiceThread {
  /** Somewhat more than the grace, so that a recall made at one tick is overdue by the next. */
  static final long TICK_NANOS = Allocator.GRACE_NANOS + 1_000_000;

  /** How long a reading of the budget serves for work that comes only now and then. */
  private static final long QUIET_LIFETIME_NANOS = 10_000_000_000L;

  private final ResourceManager manager;
  private final boolean enabled;

  // Guarded by this.
  private final Set<SchedulerProxy> members = new HashSet<>();

  // The monitor writes each before it looks for the condition that would end its sleep; others
  // bring that condition about and then read these. So one side always sees the other.
  private volatile boolean ticking;
  private volatile boolean dormant;

  private boolean begun;

  /** A monitor that is not enabled leaves ticks to a test. */
  Monitor(ResourceManager manager, boolean enabled) {
    super("baton-resource-manager");
    this.manager = manager;
    this.enabled = enabled;
  }

  synchronized void enter(SchedulerProxy proxy) {
    if (enabled) {
      ensureRunning(); // Under the lock that the thread needs to see the members.
    }
    members.add(proxy);
  }

  synchronized void leave(SchedulerProxy proxy) {
    if (members.remove(proxy) && members.isEmpty()) {
      noteActivity();
    }
  }

  @Override
  protected synchronized boolean isNeeded() {
    return !members.isEmpty();
  }

  void noteActivity() {
    if (dormant) {
      dormant = false;
      unpark();
    }
  }

  void noteContention() {
    if (!ticking) {
      unpark();
    }
  }

  @Override
  protected void recover(Throwable failure) {
    Notices.report(failure);
    LockSupport.parkNanos(this, ResourceManager.BUDGET_LIFETIME_NANOS);
  }

  @Override
  protected boolean serve() {
    Rebalancer rebalancer = manager.rebalancer();
    if (!begun) {
      begun = true;
      manager.completeTopology();
    }
    ticking = false;
    if (rebalancer.isContended()) {
      ticking = true;
      LockSupport.parkNanos(this, TICK_NANOS);
      rebalancer.rebalance();
      manager.refreshBudget();
      return true;
    }
    dormant = true;
    boolean busy = rebalancer.isAnyActive();
    if (!isNeeded()) {
      return false;
    }
    if (!busy) {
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
    return true;
  }
}
