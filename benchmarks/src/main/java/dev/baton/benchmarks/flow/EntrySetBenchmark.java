package dev.baton.benchmarks.flow;

import dev.baton.Parallel;
import dev.baton.benchmarks.Measured;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** A loop over a hash map whose body is so cheap that walking the map is nearly all of it. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 2, time = 400, timeUnit = TimeUnit.MILLISECONDS)
public class EntrySetBenchmark extends Measured {
  @Param("300000")
  public int size;

  private final Map<Integer, long[]> totals = new HashMap<>();

  @Setup
  public void fill() {
    for (int key = 0; key < size; key++) {
      totals.put(key, new long[1]);
    }
  }

  @Benchmark
  public void baton() {
    Parallel.forEach(totals.entrySet(), entry -> entry.getValue()[0] += entry.getKey());
  }

  @Benchmark
  public void parallelStream() {
    totals.entrySet().parallelStream().forEach(entry -> entry.getValue()[0] += entry.getKey());
  }
}
