package dev.baton.policy;

/**
 * The algorithm behind each schedule group's FIFO chore queue. All are unbounded, lock-free and
 * strictly first in, first out; they differ only in speed. All but the default allocate a node for
 * each chore and hand chores out one at a time.
 */
public enum ChoreQueueKind {
  /** Linked arrays, so that most chores cost no allocation and leave in batches. The default. */
  SEGMENTED,

  /** Michael and Scott's linked list, in which whoever finds the tail lagging helps it forward. */
  MICHAEL_SCOTT,

  /**
   * Michael and Scott's list, in which a dequeue reads the tail only after moving the head. Worth a
   * try with many consumers.
   */
  MOIR,

  /**
   * Hoffman, Shalev and Shavit's list, in which enqueuers that collide share a basket. Worth a try
   * with many producers.
   */
  BASKETS,

  /**
   * Ladan-Mozes and Shavit's doubly linked list, with one compare-and-set per enqueue. It suits
   * very many groups that are busy once and then idle: an emptied list keeps one node, where {@link
   * #SEGMENTED} keeps an array of up to 4 KB.
   */
  OPTIMISTIC
}
