package dev.baton.benchmarks.parallel;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Calls from an outside thread, with two threads at work: Baton's default scheduler has two virtual
 * processors, and the common pool has one worker beside its caller.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 700, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 3,
    jvmArgs = {
      "-Xms1g",
      "-Xmx1g",
      "-XX:+AlwaysPreTouch",
      "-Djava.util.concurrent.ForkJoinPool.common.parallelism=1"
    },
    jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
public abstract class AlgorithmBenchmark {
  static {
    Scheduler.setDefaultPolicy(SchedulerPolicy.builder().maxConcurrency(2).build());
  }

  /**
   * Work that the compiler cannot shorten. It is kept out of line so that every contender runs the
   * same machine code for it: inlined, a step takes three cycles in one caller and four in another.
   */
  @CompilerControl(CompilerControl.Mode.DONT_INLINE)
  static long churn(long seed, int steps) {
    long state = seed;
    for (int step = 0; step < steps; step++) {
      state = (state ^ state >>> 29) * 0x9E3779B97F4A7C15L + 1;
    }
    return state;
  }
}
