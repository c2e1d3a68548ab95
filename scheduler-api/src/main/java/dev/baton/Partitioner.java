package dev.baton;

import dev.baton.parallel.Partitioning;

/**
 * How a loop's range is divided among virtual processors. Except under {@link #concurrently}, no
 * more iterations are under way than the scheduler has virtual processors, whatever they block on.
 */
public sealed interface Partitioner permits Partitioning {
  /** The default: sizes chunks by how long they take, and moves work to whoever is idle. */
  static Partitioner automatic() {
    return Partitioning.AUTOMATIC;
  }

  /**
   * One equal range for each virtual processor, run as one chunk. Suits a sub-range body with a
   * costly set-up. A range that has begun notices neither cancellation nor idle virtual processors.
   */
  static Partitioner staticRanges() {
    return Partitioning.STATIC;
  }

  /**
   * Chunks of exactly this many iterations, counted from the start; only the last may be shorter.
   *
   * @throws IllegalArgumentException if the size is less than 1
   */
  static Partitioner fixedChunks(int size) {
    return Partitioning.fixed(size);
  }

  /**
   * Returns a new partitioner that remembers which virtual processor began each part of a range,
   * and offers it the same part on the next pass, or failing that one of the same node. Keep it for
   * all passes over the same data. Uneven work is balanced as by {@link #automatic()}. A virtual
   * processor stays on one CPU only under {@code Binding.CORE}, and on one node under {@code
   * Binding.NODE}.
   */
  static Partitioner affinity() {
    return Partitioning.affinity();
  }

  /**
   * For bodies that block: up to this many iterations are under way at once, however many cores
   * there are. Each is claimed alone, so none waits behind a blocked one while there is room.
   *
   * @throws IllegalArgumentException if the width is less than 1
   */
  static Partitioner concurrently(int width) {
    return Partitioning.concurrent(width);
  }
}
