package dev.baton.benchmarks.core;

import dev.baton.Task;
import dev.baton.TaskGroup;

/** A ten-way tree whose leaves return their numbers. Both sides fork nine and compute the tenth. */
@SuppressWarnings("serial")
final class Skynet extends LongTask {
  private static final int WAYS = 10;

  private final int first;
  private final int leaves;

  Skynet(int first, int leaves) {
    this.first = first;
    this.leaves = leaves;
  }

  static long withGroups(int first, int leaves) {
    if (leaves == 1) {
      return first;
    }
    int each = leaves / WAYS;
    try (TaskGroup group = TaskGroup.open()) {
      Task<?>[] children = new Task<?>[WAYS - 1];
      for (int way = 1; way < WAYS; way++) {
        int from = first + way * each;
        children[way - 1] = group.fork(() -> withGroups(from, each));
      }
      long sum = withGroups(first, each);
      group.await();
      for (Task<?> child : children) {
        sum += (Long) child.result();
      }
      return sum;
    }
  }

  private static long withForkJoin(int first, int leaves) {
    if (leaves == 1) {
      return first;
    }
    int each = leaves / WAYS;
    LongTask newest = null;
    for (int way = 1; way < WAYS; way++) {
      newest = new Skynet(first + way * each, each).forkAfter(newest);
    }
    return withForkJoin(first, each) + joinAll(newest);
  }

  @Override
  protected void compute() {
    result = withForkJoin(first, leaves);
  }
}
