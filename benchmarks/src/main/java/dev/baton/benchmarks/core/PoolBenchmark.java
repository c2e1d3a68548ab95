package dev.baton.benchmarks.core;

import dev.baton.benchmarks.Measured;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A benchmark that runs on each {@link Pool}. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 5, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public abstract class PoolBenchmark extends Measured {
  @Param({"BATON", "FORK_JOIN", "FORK_JOIN_ASYNC"})
  public Pool pool;

  ExecutorService executor;

  @Setup
  public void createPool() {
    executor = pool.create();
  }

  @TearDown
  public void shutDownPool() {
    executor.shutdown();
  }
}
