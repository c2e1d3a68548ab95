package dev.baton.parallel;

import org.jspecify.annotations.Nullable;

/**
 * One context's part of a loop. The owner takes chunks from the front, and thieves take from the
 * back, so what the owner runs is always one unbroken range.
 *
 * <pre>
 *   ... run | start    chunk | next    unclaimed | end
 * </pre>
 */
final class Share extends Chunk {
  /** How many iterations thieves may take. Written under the lock, and never raised. */
  volatile long offered;

  /** The next in the loop's list, whose lock guards this. */
  @Nullable Share nextListed;

  /** How many iterations the owner would like in a chunk. Thieves read it only as a hint. */
  int quantum = 1;

  private final Loop loop;
  private final boolean owned;

  // Guarded by this.
  private long next;
  private long end;

  /** A share that is not owned waits for a thief to take it whole. */
  Share(Loop loop, boolean owned, long from, long to) {
    this.loop = loop;
    this.owned = owned;
    start = from;
    next = from;
    end = to;
    publishOffer();
  }

  /** Owner: begins the next chunk, if any iteration is left. */
  synchronized boolean claimChunk() {
    start = next;
    end = Math.max(start, Math.min(end, loop.horizon()));
    int size = loop.chunkSize(start, end - start, quantum);
    first = loop.indexOf(start);
    limit = first + size;
    next = start + size;
    publishOffer();
    return size > 0;
  }

  /** Owner: gives up what is left, so that nobody is called to a loop that has ended. */
  synchronized void abandon() {
    next = end;
    publishOffer();
  }

  /** Takes the back half of what is unclaimed, or all of it if there is no owner. */
  synchronized @Nullable Share split() {
    if (offered == 0) {
      return null;
    }
    long cut = owned ? loop.partitioning.middle(next, end) : next;
    Share stolen = new Share(loop, /* owned= */ true, cut, end);
    end = cut;
    publishOffer();
    return stolen;
  }

  @Override
  void endLoopAt(long iteration) {
    loop.endAt(iteration);
  }

  private void publishOffer() {
    offered = owned && !loop.partitioning.steals() ? 0 : end - next;
  }
}
