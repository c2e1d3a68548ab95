package dev.baton.benchmarks.parallel;

import dev.baton.Parallel;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** One loop of 500 µs, called when every worker has been asleep for some milliseconds. */
@Warmup(iterations = 2, time = 600, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 400, timeUnit = TimeUnit.MILLISECONDS)
public class IdleLoopBenchmark extends AlgorithmBenchmark {
  private static final long LOOP_NANOS = 500_000;
  private static final long IDLE_MILLIS = 4;

  private final long[] results = new long[1_000];
  private int steps = 100;

  /**
   * Sizes the body for this machine, and gives the compiler more wake-ups than the pauses allow.
   */
  @Setup
  public void calibrate(BenchmarkParams run) {
    steps = stepsThatFit();
    int calibrated = stepsThatFit(); // Again, since the steps of a short body overlap the next's.
    steps = calibrated / 10;
    for (int round = 0; round < 6_000; round++) {
      LockSupport.parkNanos(100_000);
      if (run.getBenchmark().endsWith("baton")) {
        baton();
      } else if (run.getBenchmark().endsWith("forkJoin")) {
        forkJoin();
      }
    }
    steps = calibrated;
  }

  private int stepsThatFit() {
    long fastest = Long.MAX_VALUE;
    for (int round = 0; round < 300; round++) {
      long start = System.nanoTime();
      serial();
      fastest = Math.min(fastest, System.nanoTime() - start);
    }
    return (int) (steps * LOOP_NANOS / fastest);
  }

  @Setup(Level.Invocation)
  public void letWorkersSleep() throws InterruptedException {
    Thread.sleep(IDLE_MILLIS);
  }

  @Benchmark
  public void serial() {
    for (int index = 0; index < results.length; index++) {
      compute(index);
    }
  }

  @Benchmark
  public void baton() {
    Parallel.forRange(0, results.length, this::compute);
  }

  @Benchmark
  public void forkJoin() {
    IntStream.range(0, results.length).parallel().forEach(this::compute);
  }

  private void compute(int index) {
    results[index] = churn(index, steps);
  }
}
