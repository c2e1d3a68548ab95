package dev.baton.benchmarks.core;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.Arrays;

/**
 * Prints the microseconds from {@code Scheduler.create} to the first result: in this cold JVM, and
 * then the median of 200 more. A program of its own, since JMH would warm the JDK's classes first.
 */
public final class StartUp {
  private StartUp() {}

  public static void main(String[] arguments) {
    long cold = firstResultMicros();
    long[] warm = new long[200];
    Arrays.setAll(warm, index -> firstResultMicros());
    Arrays.sort(warm);
    System.out.println(cold + " " + warm[warm.length / 2]);
  }

  private static long firstResultMicros() {
    long start = System.nanoTime();
    try (Scheduler scheduler = Scheduler.create(SchedulerPolicy.defaults())) {
      scheduler.invoke(() -> 1);
      return (System.nanoTime() - start) / 1_000;
    }
  }
}
