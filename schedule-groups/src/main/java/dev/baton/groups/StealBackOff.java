package dev.baton.groups;

import dev.baton.internal.Spin;

/**
 * Keeps a context from snapping at a producer's heels. If it takes tiny tasks as fast as they come,
 * each costs both sides a cache miss, which slows the producer so that no batch ever forms. After a
 * small haul that was soon done, it stays away for a moment.
 */
final class StealBackOff {
  private static final int SMALL_HAUL = 32;
  private static final long SOON_NANOS = 1_000;
  private static final int PAUSE_NANOS = 4_000;

  // A producer that waits for its tasks, as at a limit, forms no batch however long it is left.
  // After so many pauses in a row have brought none, the rest of a round of them is left out.
  private static final int FRUITLESS_PAUSES = 8;
  private static final int PAUSES_IN_A_ROUND = 1024;

  private int pausesSinceBatch;
  private boolean lastWasSmall;
  private long lastTakenAt;

  /** Call before taking from a queue that another thread fills. */
  void beforeTaking() {
    if (lastWasSmall && System.nanoTime() - lastTakenAt < SOON_NANOS) {
      if (pausesSinceBatch < FRUITLESS_PAUSES) {
        Spin.forNanos(PAUSE_NANOS);
      }
      pausesSinceBatch = (pausesSinceBatch + 1) % PAUSES_IN_A_ROUND;
    }
    lastWasSmall = false;
  }

  void took(int tasks) {
    if (tasks > 1) {
      pausesSinceBatch = 0;
    }
    lastWasSmall = tasks > 0 && tasks < SMALL_HAUL;
    if (lastWasSmall) {
      lastTakenAt = System.nanoTime();
    }
  }
}
