package dev.baton.thread.contexts;

import dev.baton.groups.GroupQueues;
import dev.baton.resource.SchedulerProxy;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps long computations from all beginning at once. Each task that shares its seat lets one more
 * begin, which may be as long as itself, so only a few for each core may wait to get one back.
 */
public final class SharerLimit {
  private static final int SHARERS_PER_CORE = 3;
  private static final long FIRST_PATIENCE_NANOS = 50_000_000;

  private final SchedulerProxy proxy;
  private final AtomicInteger sharers = new AtomicInteger();

  // Written by the watcher alone.
  private volatile int raisedLimit;
  private long patienceNanos = FIRST_PATIENCE_NANOS;
  private boolean wasReached;
  private long changedAt;

  public SharerLimit(SchedulerProxy proxy) {
    this.proxy = proxy;
  }

  /** Counts a task that begins, or ceases, to wait for the seat that it has shared. */
  public void add(GroupQueues group, int change) {
    sharers.addAndGet(change);
    group.sharers.addAndGet(change);
  }

  public boolean hasSharers() {
    return sharers.get() > 0;
  }

  public boolean isReached() {
    return sharers.get() >= Math.max(raisedLimit, SHARERS_PER_CORE * proxy.capacity());
  }

  /**
   * Watcher only. The next task may be a brief one, which only starting it can show. So the limit
   * gives way by one, and ever more slowly while long ones take the room.
   */
  public void adjust(long now) {
    boolean reached = isReached();
    if (reached != wasReached) {
      wasReached = reached;
      changedAt = now;
    } else if (reached && now - changedAt > patienceNanos) {
      raisedLimit = sharers.get() + 1;
      patienceNanos *= 2;
      changedAt = now;
    } else if (!reached && now - changedAt > FIRST_PATIENCE_NANOS) {
      patienceNanos = FIRST_PATIENCE_NANOS;
    }
    if (raisedLimit != 0 && !hasSharers()) {
      raisedLimit = 0;
      patienceNanos = FIRST_PATIENCE_NANOS;
    }
  }
}
