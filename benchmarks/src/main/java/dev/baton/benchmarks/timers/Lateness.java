package dev.baton.benchmarks.timers;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import com.google.common.primitives.Longs;
import java.util.Arrays;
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
  private static final List<TimerKind> KINDS = List.of(TimerKind.BATON, TimerKind.JDK_TWO_THREADS);
  private static final int ROUNDS = 11;
  private static final int WARM_UP_ROUNDS = 5;
  private static final int WARM_UP_TIMERS = 20_000;
  private static final long LEAD_NANOS = 30_000_000;
  private static final long ROUND_NANOS = 250_000_000;

  private Lateness() {}

  public static void main(String[] rates) throws InterruptedException {
    Map<TimerKind, TimerKind.Service> services = new EnumMap<>(TimerKind.class);
    KINDS.forEach(kind -> services.put(kind, kind.create()));
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      for (TimerKind.Service timers : services.values()) {
        measure(timers, WARM_UP_TIMERS, round);
      }
    }
    for (String rate : rates.length == 0 ? new String[] {"10000"} : rates) {
      compare(services, Integer.parseInt(rate));
    }
    services.values().forEach(TimerKind.Service::close);
  }

  private static void compare(Map<TimerKind, TimerKind.Service> services, int rate)
      throws InterruptedException {
    int perRound = (int) (rate * ROUND_NANOS / 1_000_000_000);
    Map<TimerKind, long[][]> rounds = new EnumMap<>(TimerKind.class);
    for (int round = 0; round < ROUNDS; round++) {
      for (TimerKind kind : KINDS) {
        rounds.computeIfAbsent(kind, unused -> new long[ROUNDS][])[round] =
            measure(requireNonNull(services.get(kind)), perRound, round);
      }
    }
    rounds.forEach(
        (kind, lateness) -> {
          long[] all = Longs.concat(lateness);
          double[] tails = Arrays.stream(lateness).mapToDouble(one -> micros(one, 99)).toArray();
          System.out.printf(
              "%,7d/s  %-16s p50 %4.0f us  p99 %4.0f us  p99 of the median round %4.0f us%n",
              rate, kind, micros(all, 50), micros(all, 99), Quantiles.median().compute(tails));
        });
  }

  private static double micros(long[] nanos, int percentile) {
    return Quantiles.percentiles().index(percentile).compute(nanos) / 1000;
  }

  private static long[] measure(TimerKind.Service timers, int count, int seed)
      throws InterruptedException {
    SplittableRandom random = new SplittableRandom(seed);
    CountDownLatch fired = new CountDownLatch(count);
    long[] lateness = new long[count];
    for (int timer = 0; timer < count; timer++) {
      int index = timer;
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
    return lateness;
  }
}
