package dev.baton.groups;

import dev.baton.internal.Spin;

/**
 * Lets a producer of tiny tasks get ahead. If a context takes them as fast as they come, each costs
 * both sides a cache miss, which slows the producer so that no batch ever forms. So after a small
 * batch that was soon done, the context pauses for a moment.
 */
final class StealBackOff {
  private static final int SMALL_BATCH = 32;
  private static final long SOON_NANOS = 1_000;
  private static final int PAUSE_NANOS = 4_000;

  /** A producer that waits for its tasks forms no batch, so pausing stops after so many tries. */
  private static final int FRUITLESS_PAUSES = 8;

  /** After so many chances to pause it is tried again, in case the producer has changed. */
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
    lastWasSmall = tasks > 0 && tasks < SMALL_BATCH;
    if (lastWasSmall) {
      lastTakenAt = System.nanoTime();
    }
  }
}
