package dev.baton.groups.fifo;

/**
 * Exponential back-off after a lost compare-and-set. While the loser stays away, the winner keeps
 * the contended cache line and completes several operations at uncontended speed.
 */
final class Backoff {
  private static final int FIRST_SPINS = 16;
  private static final int MOST_DOUBLINGS = 4;

  private Backoff() {}

  /** Spins, for longer the more races this operation has lost before. */
  static void pause(int earlierLosses) {
    for (int spins = FIRST_SPINS << Math.min(earlierLosses, MOST_DOUBLINGS); spins > 0; spins--) {
      Thread.onSpinWait();
    }
  }
}
