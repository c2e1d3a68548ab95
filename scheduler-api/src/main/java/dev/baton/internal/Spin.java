package dev.baton.internal;

/** Stays away from a contended cache line, so that another thread can use it at full speed. */
public final class Spin {
  private static final int PAUSE_NANOS = 250;
  private static final int YIELD_AFTER_NANOS = 2_000;
  private static final int FIRST_BACK_OFF_NANOS = 500;
  private static final int MOST_DOUBLINGS = 3;

  private Spin() {}

  /** One step of a wait for another thread. */
  public static void pause() {
    forNanos(PAUSE_NANOS);
  }

  /**
   * One step of a wait that began at a reading of the clock. The thread that it waits for may have
   * been woken on this very CPU, so after the first few steps it lets the system run that.
   */
  public static void pauseSince(long start) {
    if (System.nanoTime() - start < YIELD_AFTER_NANOS) {
      pause();
    } else {
      Waits.yieldToSystem();
    }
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
