package dev.baton.groups;

import dev.baton.internal.WorkStealingQueue;

/** A work-stealing queue's membership of one schedule group. */
final class ListedStealQueue extends ReadySet.Member {
  final WorkStealingQueue queue;

  /** The ring of the node that the owner last ran on. */
  volatile SchedulingRing ownerRing;

  /** Whether the owner may push without listing the queue first. */
  volatile boolean attended;

  ListedStealQueue(WorkStealingQueue queue, SchedulingRing ownerRing) {
    this.queue = queue;
    this.ownerRing = ownerRing;
  }

  @Override
  boolean hasWork() {
    return !queue.isEmpty();
  }

  @Override
  boolean isIdle() {
    return !attended && queue.isEmpty();
  }
}
