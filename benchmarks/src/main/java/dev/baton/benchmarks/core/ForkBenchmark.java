package dev.baton.benchmarks.core;

import dev.baton.Scheduler;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinPool;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Warmup;

/** Recursive fork-join with no cutoff, called from an outside thread. Every answer is checked. */
@Warmup(iterations = 3, time = 1) // With both cores busy, recompiling for rare paths is slow.
public class ForkBenchmark extends PoolBenchmark {
  @Benchmark
  public long fibonacciJoin() {
    return solve(() -> Fibonacci.withJoin(32), new Fibonacci(32), 2_178_309);
  }

  @Benchmark
  public long fibonacciSurplus() {
    return solve(() -> Fibonacci.withJoin(32), new Fibonacci.BySurplus(32), 2_178_309);
  }

  @Benchmark
  public long fibonacciGroup() {
    return solve(() -> Fibonacci.withGroups(32), new Fibonacci(32), 2_178_309);
  }

  @Benchmark
  public long skynet() {
    return solve(() -> Skynet.withGroups(0, 1_000_000), new Skynet(0, 1_000_000), 499_999_500_000L);
  }

  @Benchmark
  public long queens() {
    return solve(() -> Queens.withGroups(0, 0, 0), new Queens(0, 0, 0), 14_200);
  }

  @Benchmark
  public long unbalancedTree() {
    return solve(
        () -> UnbalancedTree.withGroups(UnbalancedTree.SEED, UnbalancedTree.NODES),
        new UnbalancedTree(UnbalancedTree.SEED, UnbalancedTree.NODES),
        UnbalancedTree.NODES);
  }

  private long solve(Callable<Long> onBaton, LongTask onForkJoin, long expected) {
    long answer;
    if (executor instanceof Scheduler scheduler) {
      answer = scheduler.invoke(onBaton);
    } else {
      ((ForkJoinPool) executor).invoke(onForkJoin);
      answer = onForkJoin.result;
    }
    if (answer != expected) {
      throw new AssertionError(answer + " instead of " + expected);
    }
    return answer;
  }
}
