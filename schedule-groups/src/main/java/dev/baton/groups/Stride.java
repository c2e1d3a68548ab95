package dev.baton.groups;

import dev.baton.internal.Padded;

/**
 * Picks which of one submitter's tasks are timed: each of them while they come slowly, and about
 * one in 100 µs while they come fast. The stride lengthens only gradually, so a sudden burst has a
 * sample near its end, where the wait is longest.
 *
 * <p>Threads that share one may lose a step, which only shifts the next sample.
 */
public final class Stride extends Padded {
  private static final long SPACING_NANOS = 100_000;

  /** After so long without a pick, a long stride is left over from a burst that has ended. */
  private static final long STALE_NANOS = 10_000_000;

  private static final int LONGEST = 8_192;

  private int stepsLeft = 1;

  /** The steps that this stride began with, and the mean from which that was drawn. */
  private int length = 1;

  private int meanLength = 1;
  private long begunAt = System.nanoTime() - STALE_NANOS;

  /** Counts a task, and returns whether it is to be timed. */
  public boolean step() {
    return --stepsLeft <= 0;
  }

  /** Starts the stride afresh, as the task that it has reached is not to be timed by it. */
  public void skip() {
    length = meanLength;
    stepsLeft = length;
  }

  boolean isComplete() {
    return stepsLeft <= 0;
  }

  /** Returns how many tasks the latest one stands for, now that it is timed. */
  int takeWeight(long now) {
    long elapsed = now - begunAt;
    if (!isComplete() && elapsed < STALE_NANOS) {
      stepsLeft++; // It was picked for another reason, and stands for itself alone.
      return 1;
    }
    // The rest of a stale stride may be another group's, or another scheduler's.
    int weight = isComplete() ? length : 1;
    meanLength =
        elapsed < SPACING_NANOS
            ? Math.min(LONGEST, meanLength + meanLength / 8 + 1)
            : elapsed >= STALE_NANOS ? 1 : (int) Math.max(1, meanLength * SPACING_NANOS / elapsed);
    // Varied by a hash of the time, so that no pattern in the tasks locks on.
    int random = (int) ((now * 0x9E3779B97F4A7C15L) >>> 40);
    length = meanLength - meanLength / 8 + random % (meanLength / 4 + 1);
    stepsLeft = length;
    begunAt = now;
    return weight;
  }
}
