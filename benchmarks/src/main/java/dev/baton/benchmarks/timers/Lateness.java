package dev.baton.benchmarks.timers;

import com.google.common.math.Quantiles;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;

/**
 * Prints how late timers start when they come due at random times. The contenders take turns, so
 * that noise falls on all alike. The arguments are rates in timers a second.
 */
public final class Lateness {
  private static final List<TimerKind> KINDS =
      List.of(TimerKind.BATON, TimerKind.JDK_ONE_THREAD, TimerKind.JDK_TWO_THREADS);
  private static final int ROUNDS = 5;
  private static final long LEAD_NANOS = 30_000_000;
  private static final long ROUND_NANOS = 250_000_000;

  private Lateness() {}

  public static void main(String[] rates) throws InterruptedException {
    for (TimerKind kind : KINDS) {
      try (TimerKind.Service timers = kind.create()) {
        for (int round = 0; round < 3; round++) {
          measure(timers, new long[30_000], 0, 30_000);
        }
      }
    }
    for (String rate : rates.length == 0 ? new String[] {"10000"} : rates) {
      compare(Integer.parseInt(rate));
    }
  }

  private static void compare(int rate) throws InterruptedException {
    int perRound = (int) (rate * ROUND_NANOS / 1_000_000_000);
    Map<TimerKind, long[]> samples = new EnumMap<>(TimerKind.class);
    for (int round = 0; round < ROUNDS; round++) {
      for (TimerKind kind : KINDS) {
        try (TimerKind.Service timers = kind.create()) {
          long[] lateness = samples.computeIfAbsent(kind, unused -> new long[ROUNDS * perRound]);
          measure(timers, lateness, round * perRound, perRound);
        }
      }
    }
    samples.forEach(
        (kind, lateness) ->
            System.out.printf(
                "%,7d/s  %-16s p50 %5.0f us  p99 %5.0f us%n",
                rate, kind, micros(lateness, 50), micros(lateness, 99)));
  }

  private static double micros(long[] nanos, int percentile) {
    return Quantiles.percentiles().index(percentile).compute(nanos) / 1000;
  }

  private static void measure(TimerKind.Service timers, long[] lateness, int first, int count)
      throws InterruptedException {
    SplittableRandom random = new SplittableRandom(first);
    CountDownLatch fired = new CountDownLatch(count);
    for (int timer = 0; timer < count; timer++) {
      int index = first + timer;
      long delay = LEAD_NANOS + random.nextLong(ROUND_NANOS);
      long due = System.nanoTime() + delay;
      timers.schedule(
          () -> {
            lateness[index] = System.nanoTime() - due;
            fired.countDown();
          },
          delay);
    }
    fired.await();
  }
}
