package dev.baton.benchmarks.parallel;

import dev.baton.Parallel;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** A loop with nearly all its work, some 20 ms or more, in one hundredth of its range. */
@Warmup(iterations = 4, time = 1) // So few loops a second keep the compiler on a core for long.
public class SkewBenchmark extends AlgorithmBenchmark {
  @Param({"1000", "100000", "10000000"})
  public int size;

  /** Where the costly hundredth starts. */
  @Param({"0", "99"})
  public int percent;

  private long[] results = {};
  private int first;
  private int steps;

  @Setup
  public void prepare() {
    results = new long[size / 100];
    first = results.length * percent;
    steps = Math.max(500, 10_000_000 / results.length);
  }

  @Benchmark
  public void serial() {
    for (int index = 0; index < size; index++) {
      compute(index);
    }
  }

  @Benchmark
  public void baton() {
    Parallel.forRange(0, size, this::compute);
  }

  @Benchmark
  public void streams() {
    IntStream.range(0, size).parallel().forEach(this::compute);
  }

  private void compute(int index) {
    if (index >= first && index < first + results.length) {
      results[index - first] = churn(index, steps);
    }
  }
}
