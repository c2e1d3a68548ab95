package dev.baton.benchmarks.core;

import dev.baton.Parallel;
import dev.baton.Task;
import dev.baton.TaskGroup;

/** Nothing but forks and joins. */
@SuppressWarnings("serial")
final class Fibonacci extends LongTask {
  private final int n;

  Fibonacci(int n) {
    this.n = n;
  }

  static long withJoin(int n) {
    return n < 2 ? n : Parallel.join(() -> withJoin(n - 1), () -> withJoin(n - 2), Long::sum);
  }

  static long withGroups(int n) {
    if (n < 2) {
      return n;
    }
    try (TaskGroup group = TaskGroup.open()) {
      Task<Long> left = group.fork(() -> withGroups(n - 1));
      long right = withGroups(n - 2);
      group.await();
      return left.result() + right;
    }
  }

  private static long withForkJoin(int n) {
    if (n < 2) {
      return n;
    }
    Fibonacci left = new Fibonacci(n - 1);
    left.fork();
    long right = withForkJoin(n - 2);
    left.join();
    return left.result + right;
  }

  @Override
  protected void compute() {
    result = withForkJoin(n);
  }

  /** ForkJoinPool's way to make fewer tasks: plain recursion while enough of them are queued. */
  static final class BySurplus extends LongTask {
    private static final int ENOUGH = 3;

    private final int n;

    BySurplus(int n) {
      this.n = n;
    }

    private static long of(int n) {
      if (n < 2 || getSurplusQueuedTaskCount() > ENOUGH) {
        return serially(n);
      }
      BySurplus left = new BySurplus(n - 1);
      left.fork();
      long right = of(n - 2);
      left.join();
      return left.result + right;
    }

    private static long serially(int n) {
      return n < 2 ? n : serially(n - 1) + serially(n - 2);
    }

    @Override
    protected void compute() {
      result = of(n);
    }
  }
}
