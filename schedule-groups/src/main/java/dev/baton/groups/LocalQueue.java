package dev.baton.groups;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lightweight tasks that a worker submitted to its own scheduler: a run-next slot in front of a
 * {@link LocalRing}, as in Tokio. The newest task runs next, while its data is still in the cache.
 */
final class LocalQueue extends Roster.Member {
  /** Bounds how long two tasks that submit each other keep the ring waiting. */
  private static final int MOST_PICKS_IN_A_ROW = 3;

  final GroupQueues group;
  final LocalRing ring;

  /** Whether the owner may push without listing the queue first. */
  volatile boolean attended;

  /** Racy, which at worst costs a turn. */
  private int headLastSeen;

  LocalQueue(GroupQueues group, int capacity) {
    this.group = group;
    this.ring = new LocalRing(capacity, 0);
  }

  /**
   * Owner only: makes a chore, or none, the next to run.
   *
   * @return whether that moved another to where searchers look, so that the caller must signal
   */
  boolean push(@Nullable Runnable chore) {
    return ring.replaceNext(chore, group.fifo);
  }

  /** Owner only. */
  @Nullable Runnable take() {
    if (ring.picksInARow < MOST_PICKS_IN_A_ROW || ring.isEmpty()) {
      Runnable chore = ring.takeNext();
      if (chore != null) {
        ring.picksInARow = Math.min(ring.picksInARow + 1, MOST_PICKS_IN_A_ROW);
        return chore;
      }
    } else if (ring.hasRoom()) {
      // A spill would have to signal: searchers may give up while a chore is in neither queue.
      ring.replaceNext(null, group.fifo);
    }
    ring.picksInARow = 0;
    return ring.poll();
  }

  /**
   * Whether nobody else has taken a chore since the last call, after which the caller takes one. A
   * ring that moves starves nothing, and is best left to the cache that it is in.
   */
  boolean isStuck() {
    int head = ring.head();
    boolean stuck = head == headLastSeen;
    headLastSeen = stuck ? head + 1 : head;
    return stuck;
  }

  void drain(Consumer<Runnable> taker) {
    for (Runnable chore = ring.poll(); chore != null; chore = ring.poll()) {
      taker.accept(chore);
    }
    Runnable next = ring.takeNext();
    if (next != null) {
      taker.accept(next);
    }
  }

  /** Leaves out the slot: its owner is about to run it, or else the watcher moves it. */
  @Override
  boolean hasWork() {
    return !ring.isEmpty();
  }

  @Override
  boolean isIdle() {
    return !attended && ring.isEmpty();
  }
}
