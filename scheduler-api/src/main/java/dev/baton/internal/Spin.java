package dev.baton.internal;

import java.util.function.BooleanSupplier;

/** Every busy wait: for a condition, or to leave a contended cache line to another thread. */
public final class Spin {
  private static final int PAUSE_NANOS = 250;
  private static final int YIELD_AFTER_NANOS = 2_000;
  private static final int FIRST_BACK_OFF_NANOS = 500;
  private static final int MOST_DOUBLINGS = 3;

  private Spin() {}

  /**
   * Returns whether a condition came to hold in time. The thread that could make it so may have
   * been woken on this very CPU, so after the first few looks this lets the system run that.
   */
  public static boolean until(BooleanSupplier condition, long nanos) {
    long start = nanos > 0 ? System.nanoTime() : 0;
    for (long spent = 0; spent < nanos; spent = System.nanoTime() - start) {
      if (spent < YIELD_AFTER_NANOS) {
        forNanos(PAUSE_NANOS);
      } else {
        yieldToSystem();
      }
      if (condition.getAsBoolean()) {
        return true;
      }
    }
    return false;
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

  @SuppressWarnings("ThreadPriorityCheck") // Nothing depends on it.
  public static void yieldToSystem() {
    try {
      Thread.yield();
    } catch (StackOverflowError | OutOfMemoryError noRoom) {
      // A virtual thread could not save its stack, and that must not break off its wait.
    }
  }
}
