package dev.baton.thread.contexts;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.SchedulerProxy;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps new tasks from starting while too many are stalled: blocked without having said so, or
 * waiting for a lock. The {@link Governor} chooses the number. Contexts that resume always may.
 */
public final class InFlightLimit {

  /** Tasks that ended on a context without a seat. The others are counted by their seats. */
  public final AtomicLong finishedUnseated = new AtomicLong();

  /** Tasks from the queues that ended after they had stalled, or blocked on their seats. */
  public final AtomicLong unblocked = new AtomicLong();

  private final SchedulerProxy proxy;
  private final int promised;

  /**
   * Whoever lowers this or raises the limit looks for work afterwards. That pairs with a producer,
   * who queues work and then asks {@link #isReached}: one of the two starts the task.
   */
  private final AtomicInteger stalled = new AtomicInteger();

  /** Zero until the watcher has first looked. */
  private volatile int limit;

  /** The watcher's. */
  private final Governor governor = new Governor();

  public InFlightLimit(SchedulerPolicy policy, SchedulerProxy proxy) {
    this.proxy = proxy;
    promised = policy.maxInFlight() == SchedulerPolicy.UNLIMITED ? 1 : policy.maxInFlight();
  }

  /** How many tasks the scheduler can always have in flight, each with a thread. */
  public int floor() {
    return Math.max(promised, proxy.capacity());
  }

  public void addStalled(int change) {
    stalled.addAndGet(change);
  }

  /** Whether no task may start, for a caller that holds so many seats on which none runs. */
  public boolean isReached(int seatsInHand) {
    int count = stalled.get();
    return count > 0 && count + proxy.active() - seatsInHand >= limit();
  }

  /** Whether a task could start in place of one that has blocked on its seat. */
  public boolean hasRoom() {
    return stalled.get() + proxy.active() < limit();
  }

  private int limit() {
    int chosen = limit;
    return Math.max(floor(), chosen != 0 ? chosen : Governor.initialLimit(proxy.capacity()));
  }

  /** Watcher only. Returns whether the limit has risen. */
  public boolean adjust(long now, long finishedSeated, boolean heldBack) {

    int before = limit();
    int inFlight = stalled.get() + proxy.active();
    long finished = finishedSeated + finishedUnseated.get();
    int after =
        governor.update(
            new Governor.Reading(
                now, finished, unblocked.get(), inFlight, heldBack, proxy.capacity(), floor()));
    if (after != before) {
      limit = after;
    }
    return after > before;
  }
}
