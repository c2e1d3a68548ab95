package dev.baton.benchmarks.flow;

import dev.baton.Pipeline;
import dev.baton.benchmarks.Measured;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** 2,500 items that sleep 10 ms, in order, at a width of 50. The ideal is 500 ms. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 1, time = 1)
public class WidePipelineBenchmark extends Measured {
  private final List<Integer> items = IntStream.range(0, 2_500).boxed().toList();

  private static Integer sleep(Integer item) throws InterruptedException {
    Thread.sleep(10);
    return item;
  }

  @Benchmark
  public void baton() {
    if (!Pipeline.from(items).map(50, WidePipelineBenchmark::sleep).toList().equals(items)) {
      throw new AssertionError("Items were lost or out of order");
    }
  }
}
