package dev.baton.groups.fifo;

import dev.baton.policy.ChoreQueueKind;
import org.jspecify.annotations.Nullable;

/**
 * A schedule group's chore queue: unbounded, strictly first in, first out, and lock-free for any
 * number of producers and consumers. It keeps no reference to a chore that it has handed out.
 *
 * <p>A chore enters by one compare-and-set, so a producer that stalls or dies inside {@link #offer}
 * holds nobody up. That write and the reads of {@link #poll()} and {@link #isEmpty} are volatile.
 * The scheduler relies on it: a producer offers and then looks for searchers, a searcher signs off
 * and then looks at the queue, and one of them must see the other.
 *
 * <p>JCTools' queues are not offered, as they use {@code Unsafe}, and their strict poll waits for a
 * producer that has reserved a slot and not yet filled it.
 */
public interface ChoreQueue {
  /** Returns an empty queue. */
  static ChoreQueue create(ChoreQueueKind kind) {
    return switch (kind) {
      case SEGMENTED -> new SegmentedQueue();
      case MICHAEL_SCOTT -> new MichaelScottQueue();
      case MOIR -> new MoirQueue();
      case BASKETS -> new BasketsQueue();
      case OPTIMISTIC -> new OptimisticQueue();
    };
  }

  /** Appends a chore, which may already be in the queue. If this throws, nothing was appended. */
  void offer(Runnable chore);

  /** Takes the oldest chore, or returns null if there is none. */
  @Nullable Runnable poll();

  /**
   * Takes some of the oldest chores and stores them, in order, at the start of {@code into}. So
   * that other consumers find work too, it takes at most half of those present, rounded up.
   *
   * @param most the most to take, from 1 to {@code into.length}
   * @return how many were taken; zero only if the queue was empty
   */
  default int poll(Runnable[] into, int most) {
    Runnable chore = poll();
    if (chore == null) {
      return 0;
    }
    into[0] = chore;
    return 1;
  }

  /** Returns whether the queue held no chore at some moment during the call. */
  boolean isEmpty();

  /** Estimates the number of chores, for metrics. May take time in proportion to that number. */
  int size();
}
