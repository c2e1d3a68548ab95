package dev.baton.parallel;

/**
 * How large the chunks of one run of a loop are. Unless the partitioner says, they grow while they
 * are quick, and shrink towards the end of a share, within bounds that the body's past sets.
 */
final class ChunkSizes {
  /** Long enough to hide a claim, and short enough to answer recalls and cancellations promptly. */
  static final long CHUNK_NANOS = 10_000;

  /** A shorter chunk would balance nothing that is worth its claim. */
  private static final long SHORTEST_NANOS = 1_000;

  /** How much larger than the last a chunk may be. */
  private static final int GROWTH = 16;

  /** A chunk leaves this many times its size to thieves, in case its iterations turn costly. */
  private static final int RESERVE = 3;

  /** However costly a body has been, it may be quick now, and then pays for this many claims. */
  private static final int MOST_CAUTIOUS_CHUNKS = 1 << 10;

  private final Partitioning partitioning;

  /** The most that is run on the strength of the past alone, before this run has been timed. */
  private final int sample;

  private final int smallest;

  /** Keeps a stretch of cheap iterations from growing a chunk that swallows all the costly ones. */
  private final int largest;

  ChunkSizes(Partitioning partitioning, Pace pace, long count) {
    this.partitioning = partitioning;
    this.sample = atLeastOne(count / GROWTH + 1);
    this.smallest = atLeastOne(Math.min(pace.iterationsIn(SHORTEST_NANOS), sample));
    this.largest =
        atLeastOne(Math.max(pace.iterationsIn(2 * CHUNK_NANOS), count / MOST_CAUTIOUS_CHUNKS));
  }

  /** The <em>quantum</em> of a new share: how many iterations it would like in a chunk. */
  int firstQuantum(boolean brief) {
    return brief ? sample : smallest;
  }

  /** The quantum after a chunk of so many iterations has taken so long. */
  int nextQuantum(int quantum, long ran, long nanos) {
    long fitting = ran * CHUNK_NANOS / Math.max(1, nanos);
    long wanted =
        nanos > CHUNK_NANOS ? fitting : Math.max(quantum, Math.min(fitting, ran * GROWTH));
    return atLeastOne(Math.min(wanted, largest));
  }

  /** The size of the chunk that starts at an iteration, in a share with so many left. */
  int sizeAt(long start, long left, int quantum, boolean brief) {
    long size =
        switch (partitioning.kind()) {
          case CONCURRENT ->
              1; // Whatever followed in the chunk would wait for a blocked iteration.
          case STATIC -> Integer.MAX_VALUE;
          case FIXED -> partitioning.alignment() - start % partitioning.alignment();
          case AUTOMATIC, AFFINITY ->
              brief ? quantum : Math.min(quantum, Math.max(smallest, left / (1 + RESERVE)));
        };
    return (int) Math.min(size, left);
  }

  private static int atLeastOne(long size) {
    return (int) Math.max(1, Math.min(size, Integer.MAX_VALUE));
  }
}
