package dev.baton.benchmarks.core;

import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Warmup;

/** One 10 µs task a millisecond. The figure of interest comes from {@link CpuProfiler}. */
@Warmup(iterations = 2, time = 1)
public class TrickleBenchmark extends PoolBenchmark {
  @Benchmark
  public void trickle() {
    executor.execute(
        () -> {
          long start = System.nanoTime();
          while (System.nanoTime() - start < 10_000) {
            Thread.onSpinWait();
          }
        });
    LockSupport.parkNanos(1_000_000);
  }
}
