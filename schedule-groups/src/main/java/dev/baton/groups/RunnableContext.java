package dev.baton.groups;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * An unblocked context's place in its group's queue. A virtual processor's cache may hold the same
 * entry, and whoever claims it first resumes the context. So a cache hides nothing from other
 * virtual processors, and need not be emptied when its own retires.
 *
 * <p>A search returns a claimed entry as it would a chore; its caller hands over instead of
 * running.
 */
public final class RunnableContext extends RunnableQueue.Node implements Runnable {
  private static final AtomicIntegerFieldUpdater<RunnableContext> CLAIMS =
      AtomicIntegerFieldUpdater.newUpdater(RunnableContext.class, "claims");

  private volatile int claims;
  private final Object context;
  private final GroupQueues group;

  public RunnableContext(Object context, GroupQueues group) {
    this.context = context;
    this.group = group;
  }

  /** Whatever the scheduler knows the context by. */
  public Object context() {
    return context;
  }

  public GroupQueues group() {
    return group;
  }

  /** Whether the caller is the first, and so the one to resume the context. */
  public boolean claim() {
    return !isClaimed() && CLAIMS.compareAndSet(this, 0, 1);
  }

  boolean isClaimed() {
    return claims != 0;
  }

  @Override
  public void run() {
    throw new UnsupportedOperationException("A context is resumed, not run");
  }
}
