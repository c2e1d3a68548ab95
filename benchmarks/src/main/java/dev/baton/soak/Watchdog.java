package dev.baton.soak;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Finds hangs. All of the soak's work is finite, and what repeats until something else happens does
 * not count as progress, so a livelock is a hang too.
 */
final class Watchdog {
  private static final int LOOKS_A_SECOND = 10;
  private static final LongAdder STEPS = new LongAdder();

  private static final int PATIENCE_SECONDS = Integer.getInteger("soak.patience", 60);
  private static final AtomicLong LOOKS = new AtomicLong();

  private static volatile String phase = "starting";

  /** A time, in the watchdog's looks. */
  record Deadline(long look) {
    boolean hasPassed() {
      return LOOKS.get() > look;
    }
  }

  private Watchdog() {}

  static void noteProgress() {
    STEPS.increment();
  }

  /** The deadline for what takes a fraction of a second on a quiet machine. */
  static Deadline soon() {
    return new Deadline(LOOKS.get() + PATIENCE_SECONDS * LOOKS_A_SECOND / 12);
  }

  /** A deadline that leaves time to look into the cause before a hang is declared. */
  static Deadline late() {
    return new Deadline(LOOKS.get() + PATIENCE_SECONDS * LOOKS_A_SECOND * 3 / 4);
  }

  /** Says what a hang from now on will have kept from happening. */
  static void expect(String outcome) {
    phase = outcome;
    noteProgress();
  }

  /** Waits for a condition. It has no timeout of its own, since the watchdog is looking. */
  static void awaitThat(String outcome, BooleanSupplier condition) {
    expect(outcome);
    for (long pause = 100_000; !condition.getAsBoolean(); ) {
      LockSupport.parkNanos(pause);
      pause = Math.min(2 * pause, 200_000_000);
    }
  }

  /**
   * Returns when the thread has ended or a promise is broken. Patience is counted in looks, so time
   * in which this process gets no CPU uses up none.
   */
  static void watch(Thread soak) throws InterruptedException {
    long seen = -1;
    int stillLooks = 0;
    while (soak.isAlive() && !Verdict.BREACH.isDone()) {
      soak.join(1_000 / LOOKS_A_SECOND);
      LOOKS.incrementAndGet();
      long steps = STEPS.sum();
      stillLooks = steps == seen ? stillLooks + 1 : 0;
      seen = steps;
      if (stillLooks > PATIENCE_SECONDS * LOOKS_A_SECOND) {
        Verdict.breach("No progress for " + PATIENCE_SECONDS + " s; expected " + phase, null);
      }
    }
  }
}
