package dev.baton.groups.fifo;

/**
 * Exponential back-off after a lost compare-and-set. While the loser stays away, the winner keeps
 * the contended cache line and completes many operations at uncontended speed.
 */
final class Backoff {
  private static final long FIRST_NANOS = 500;
  private static final int MOST_DOUBLINGS = 3;

  private Backoff() {}

  /** Spins by the clock, as a spin hint takes next to no time on some processors. */
  static void pause(int earlierLosses) {
    long nanos = FIRST_NANOS << Math.min(earlierLosses, MOST_DOUBLINGS);
    for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
      Thread.onSpinWait();
    }
  }
}
