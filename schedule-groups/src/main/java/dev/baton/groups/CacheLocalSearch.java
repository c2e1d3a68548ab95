package dev.baton.groups;

import dev.baton.policy.SchedulerPolicy;
import org.jspecify.annotations.Nullable;

/**
 * Stays where the caches are warm: contexts that this virtual processor unblocked, newest first;
 * then the current group; then the other groups of its own ring; then other rings, nearest first.
 */
final class CacheLocalSearch extends Search {
  /** A stack that forgets its oldest entry when full. The groups' queues have them all too. */
  private final @Nullable RunnableContext[] cache;

  private int cacheTop;
  private GroupQueues current;

  CacheLocalSearch(SchedulingRing home, SchedulerPolicy policy) {
    // A lone worker has nobody to contend with, and a batch would let a turn overtake its FIFO.
    super(home, /* inBatches= */ policy.maxConcurrency() > 1);
    cache = new RunnableContext[policy.localContextCacheSize() + 1];
    current = home.defaultGroup();
  }

  @Override
  public void cache(RunnableContext context) {
    int top = (cacheTop + 1) % cache.length;
    cache[top] = context;
    cache[(top + 1) % cache.length] = null; // The spare cell marks the bottom of the stack.
    cacheTop = top;
  }

  @Override
  @Nullable RunnableContext cached() {
    for (int top = cacheTop; ; top = cacheTop) {
      RunnableContext context = cache[top];
      if (context == null) {
        return null;
      }
      cache[top] = null;
      cacheTop = (top + cache.length - 1) % cache.length;
      if (context.claim()) {
        return context;
      }
    }
  }

  @Override
  @Nullable Runnable nearAtHand(ContextQueues own) {
    Runnable context = cached();
    if (context == null) {
      context = current.pollRunnable();
    }
    return context != null ? context : own.takeLocal();
  }

  @Override
  @Nullable GroupQueues select() {
    GroupQueues group = current;
    if (group.hasWork()) {
      return group;
    }
    GroupQueues sibling = group.ring == home ? home.groups.nextWithWork(group.id) : null;
    return sibling != null ? sibling : home.findWork();
  }

  @Override
  void served(GroupQueues group) {
    if (group != current) {
      current = group;
    }
  }
}
