package dev.baton.clients.table;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What the programs' benchmarks share. Each has a parameter {@code pool}, which names what it runs
 * on. A fixed, touched heap keeps page faults out of both sides' figures.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 6, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 3,
    jvmArgs = {"-XX:+UseG1GC", "-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"})
public abstract class Program {
  /** Fails the benchmark if a result is wrong. */
  protected static void check(long expected, long actual) {
    if (actual != expected) {
      throw new AssertionError("Expected " + expected + ", but the result was " + actual);
    }
  }

  /** The sum of the numbers from 1 to {@code last}. */
  protected static long sumTo(long last) {
    return last * (last + 1) / 2;
  }
}
