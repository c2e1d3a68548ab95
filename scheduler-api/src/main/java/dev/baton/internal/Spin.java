package dev.baton.internal;

/** Stays away from a contended cache line, so that another thread can use it at full speed. */
public final class Spin {
  private static final int PAUSE_NANOS = 250;
  private static final int FIRST_BACK_OFF_NANOS = 500;
  private static final int MOST_DOUBLINGS = 3;

  private Spin() {}

  /** One step of a wait for another thread. */
  public static void pause() {
    forNanos(PAUSE_NANOS);
  }

  /** Exponential back-off, after losing a race. */
  public static void backOff(int earlierLosses) {
    forNanos(FIRST_BACK_OFF_NANOS << Math.min(earlierLosses, MOST_DOUBLINGS));
  }

  /**
   * Spins by the clock, since a spin hint takes no time at all on some processors. The count is a
   * bound for a clock that stands still.
   */
  public static void forNanos(int nanos) {
    long start = System.nanoTime();
    for (int spins = nanos / 8; spins > 0 && System.nanoTime() - start < nanos; spins--) {
      Thread.onSpinWait();
    }
  }
}
