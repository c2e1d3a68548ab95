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

  /** The default group's contexts that were made runnable here. Opened on first use. */
  private @Nullable RunnableQueue lane;

  /** Whether the lane goes before the group's common queue next time. They take turns. */
  private boolean laneFirst;

  CacheLocalSearch(SchedulingRing home, SchedulerPolicy policy) {
    super(home);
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
  public void offerRunnable(RunnableContext context) {
    if (context.group() != home.defaultGroup()) {
      super.offerRunnable(context);
      return;
    }
    RunnableQueue own = lane;
    if (own == null) {
      own = home.defaultGroup().openLane();
      lane = own;
    }
    own.offer(context); // A default group is always listed.
  }

  @Override
  public boolean seesWork() {
    RunnableQueue own = lane;
    return (own != null && own.hasWork()) || super.seesWork();
  }

  @Override
  public @Nullable RunnableContext runnableAtHand() {
    RunnableContext context = cached();
    if (context != null || !current.beyondFifo || !current.isWithinShare()) {
      return context;
    }
    RunnableQueue common = current.runnables;
    RunnableQueue own = lane;
    if (own == null || current != home.defaultGroup()) {
      return common.claim();
    }
    laneFirst = !laneFirst;
    context = (laneFirst ? own : common).claim();
    return context != null ? context : (laneFirst ? common : own).claim();
  }

  private @Nullable RunnableContext cached() {
    for (int top = cacheTop; ; top = cacheTop) {
      RunnableContext context = cache[top];
      if (context == null) {
        return null;
      }
      cache[top] = null;
      cacheTop = (top + cache.length - 1) % cache.length;
      if (context.group().isWithinShare() && context.claim()) {
        return context;
      }
    }
  }

  @Override
  @Nullable Runnable nearAtHand(ContextQueues own) {
    Runnable context = runnableAtHand();
    return context != null ? context : own.takeLocal();
  }

  @Override
  @Nullable GroupQueues select() {
    GroupQueues group = current;
    if (group.isWithinShare() && group.hasWork()) {
      return group;
    }
    GroupQueues next = home.groups.firstAfter(group, Wanted.WITHIN_SHARE);
    if (next == null && home.nearestFirst.length > 1) {
      next = home.find(Wanted.WITHIN_SHARE);
    }
    return next != null || !home.shares.isOn() ? next : home.findWork();
  }

  @Override
  void served(GroupQueues group) {
    if (group != current) {
      current = group;
    }
  }
}
