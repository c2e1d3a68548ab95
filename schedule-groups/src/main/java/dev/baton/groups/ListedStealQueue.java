package dev.baton.groups;

import dev.baton.fork.OutsideQueue;
import dev.baton.fork.WorkStealingQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A work-stealing queue's membership of one schedule group. */
public final class ListedStealQueue extends ReadySet.Member {
  static final Predicate<ListedStealQueue> ORPHANED =
      new Predicate<>() { // A lambda would slow a cold start.
        @Override
        public boolean test(ListedStealQueue queue) {
          return queue.isOrphaned();
        }
      };

  final WorkStealingQueue queue;

  /** The ring of the node that the owner last ran on. */
  volatile SchedulingRing ownerRing;

  /** Whether the owner may push without listing the queue first. */
  volatile boolean attended;

  /** Whether the watcher has found the owner blocked, and the owner has not run since. */
  volatile boolean ownerBlocked;

  /** What owns the queue, if no context does. */
  final @Nullable OutsideQueue outside;

  public ListedStealQueue(OutsideQueue outside, SchedulingRing ownerRing) {
    this(outside.queue, ownerRing, outside);
  }

  ListedStealQueue(
      WorkStealingQueue queue, SchedulingRing ownerRing, @Nullable OutsideQueue outside) {
    this.queue = queue;
    this.ownerRing = ownerRing;
    this.outside = outside;
  }

  /** Whether its tasks would wait for ever if they were left to the owner. */
  boolean isOrphaned() {
    return !attended || ownerBlocked;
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
