package dev.baton.thread.contexts;

import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The policy's {@code maxContexts}, for contexts that are carried. A carrier reserves a place
 * before it searches for a chore, so at the limit chores stay in their queues, where a waiter can
 * still run its own. The place goes with the context until that has no chore.
 */
public final class ContextLimit {
  private final Runnable lookForWork;
  private final int limit;
  private final AtomicInteger taken = new AtomicInteger();

  public ContextLimit(int limit, Runnable lookForWork) {
    this.limit = limit;
    this.lookForWork = lookForWork;
  }

  public boolean exists() {
    return limit != SchedulerPolicy.UNLIMITED;
  }

  public boolean tryReserve() {
    return !exists() || taken.getAndUpdate(count -> count < limit ? count + 1 : count) < limit;
  }

  /** For a context that exists already. */
  public void reserveBeyond() {
    if (exists()) {
      taken.incrementAndGet();
    }
  }

  public boolean isReached() {
    return taken.get() >= limit;
  }

  public void release() {
    // Pairs with Dispatcher.granted(), which ends its search and then asks about the limit again.
    if (exists() && taken.getAndDecrement() == limit) {
      lookForWork.run();
    }
  }
}
