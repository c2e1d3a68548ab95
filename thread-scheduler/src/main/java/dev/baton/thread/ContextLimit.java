package dev.baton.thread;

import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The policy's {@code maxContexts}, for contexts that are carried. A carrier reserves a place
 * before it searches for a chore, so at the limit chores stay in their queues, where a waiter can
 * still run its own. The place goes with the context until that has no chore.
 */
final class ContextLimit {
  private final ThreadScheduler scheduler;
  private final int limit;
  private final AtomicInteger taken = new AtomicInteger();

  ContextLimit(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
    limit = scheduler.policy().maxContexts();
  }

  boolean exists() {
    return limit != SchedulerPolicy.UNLIMITED;
  }

  boolean tryReserve() {
    return !exists() || taken.getAndUpdate(count -> count < limit ? count + 1 : count) < limit;
  }

  /** For a context that exists already. */
  void reserveBeyond() {
    if (exists()) {
      taken.incrementAndGet();
    }
  }

  boolean isReached() {
    return taken.get() >= limit;
  }

  void release() {
    // Pairs with Dispatcher.granted(), which ends its search and then asks about the limit again.
    if (exists() && taken.getAndDecrement() == limit) {
      scheduler.dispatcher.lookAgain();
    }
  }

  /** Whether a carrier could do nothing with a seat. */
  boolean holdsBackAllWork() {
    return isReached() && !scheduler.dispatcher.rings.hasRunnable();
  }
}
