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

  private boolean lastWasSmall;
  private long lastTakenAt;

  /** Call before taking from a queue that another thread fills. */
  void beforeTaking() {
    if (lastWasSmall && System.nanoTime() - lastTakenAt < SOON_NANOS) {
      Spin.forNanos(PAUSE_NANOS);
    }
    lastWasSmall = false;
  }

  void took(int tasks) {
    lastWasSmall = tasks > 0 && tasks < SMALL_HAUL;
    if (lastWasSmall) {
      lastTakenAt = System.nanoTime();
    }
  }
}
