package dev.baton.soak;

import dev.baton.Cancellation;
import dev.baton.Context;
import dev.baton.Event;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** What a task does with its time: mostly nothing, and now and then each brief sort of wait. */
final class Pastimes {
  private static final Object MONITOR = new Object();

  private Pastimes() {}

  static void sometimes(Dice dice) throws InterruptedException {
    if (dice.oneIn(12)) {
      any(dice);
    }
  }

  /** Passes the time as one of the tasks that a limit applies to. */
  static void withinLimit(AtomicInteger running, int limit, Dice dice) throws InterruptedException {
    try {
      Verdict.require(running.incrementAndGet() <= limit, "A group's limit was exceeded");
      sometimes(dice);
    } finally {
      running.decrementAndGet();
    }
  }

  static void any(Dice dice) throws InterruptedException {
    Duration time = dice.micros(1_500);
    switch (dice.between(0, 11)) {
      case 0 -> Context.yieldNow();
      case 1 -> sleep(time);
      case 2 -> Cancellation.shielded(() -> sleep(time));
      case 3 -> Verdict.require(!new Event().await(time), "An event set itself");
      case 4 -> park(time);
      case 5 -> Context.blocking(() -> park(time));
      case 6 -> Cancellation.interruptibly(() -> TimeUnit.NANOSECONDS.sleep(time.toNanos()));
      case 7 -> {
        synchronized (MONITOR) {
          park(time.dividedBy(10));
        }
      }
      case 8 -> Cancellation.check();
      default -> compute(time.dividedBy(4));
    }
  }

  private static void sleep(Duration time) throws InterruptedException {
    long start = System.nanoTime();
    Context.sleep(time);
    Verdict.require(System.nanoTime() - start >= time.toNanos(), "A sleep ended early");
  }

  private static void park(Duration time) {
    LockSupport.parkNanos(time.toNanos());
  }

  private static void compute(Duration time) {
    for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); ) {
      Thread.onSpinWait();
    }
  }
}
