package dev.baton.benchmarks.flow;

import dev.baton.benchmarks.Measured;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The time for one element to pass through a channel. The sum of those received is checked. */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 2, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 3, jvmArgsAppend = "--add-opens=java.base/java.lang=ALL-UNNAMED")
public class ChannelBenchmark extends Measured {
  private static final int ELEMENTS = 40_000;

  @Param public ChannelKind kind;

  @Param({"64", "0"})
  public int capacity;

  /** How many senders there are, and how many receivers. */
  @Param({"1", "4"})
  public int pairs;

  private Integer[] elements;
  private Exchange exchange;

  @Setup
  public void prepare() throws ReflectiveOperationException {
    elements = IntStream.range(0, ELEMENTS / pairs).boxed().toArray(Integer[]::new);
    exchange = kind.create();
  }

  @TearDown
  public void shutDown() {
    exchange.shutDown();
  }

  @Benchmark
  @OperationsPerInvocation(ELEMENTS)
  public void pass() throws Exception {
    long sum = exchange.run(capacity, pairs, elements);
    if (sum != (long) pairs * elements.length * (elements.length - 1) / 2) {
      throw new AssertionError("Elements were lost or doubled");
    }
  }
}
