package dev.baton.benchmarks.core;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** One 10 µs task a millisecond. The figure of interest comes from {@link CpuProfiler}. */
@Warmup(iterations = 1, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class TrickleBenchmark extends PoolBenchmark {
  private int warmUpsLeft = 20_000;

  /** A faster trickle first, or the compiler would need many seconds to reach the wake-up path. */
  @Setup(Level.Iteration)
  public void warmUp() {
    for (; warmUpsLeft > 0; warmUpsLeft--) {
      submitAndSleep(60_000);
    }
  }

  @Benchmark
  public void trickle() {
    submitAndSleep(1_000_000);
  }

  private void submitAndSleep(long nanos) {
    executor.execute(
        () -> {
          long start = System.nanoTime();
          while (System.nanoTime() - start < 10_000) {
            Thread.onSpinWait();
          }
        });
    LockSupport.parkNanos(nanos);
  }
}
