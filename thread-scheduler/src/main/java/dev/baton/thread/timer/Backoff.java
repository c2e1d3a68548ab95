package dev.baton.thread.timer;

/** Stays away from a contended cache line, so that another thread can use it at full speed. */
final class Backoff {
  private Backoff() {}

  /**
   * Spins by the clock, since a spin hint takes no time at all on some processors. The count is a
   * bound for a clock that stands still.
   */
  static void pause(int nanos) {
    long start = System.nanoTime();
    for (int spins = nanos / 8; spins > 0 && System.nanoTime() - start < nanos; spins--) {
      Thread.onSpinWait();
    }
  }
}
