package dev.baton.benchmarks.core;

import dev.baton.Task;
import dev.baton.TaskGroup;

/** Counts the solutions of 12 queens, with a task for every queen placed. Squares are bits. */
@SuppressWarnings("serial")
final class Queens extends LongTask {
  private static final int ROW = (1 << 12) - 1;

  private final int columns;
  private final int rising;
  private final int falling;

  Queens(int columns, int rising, int falling) {
    this.columns = columns;
    this.rising = rising;
    this.falling = falling;
  }

  static long withGroups(int columns, int rising, int falling) {
    int free = ROW & ~(columns | rising | falling);
    if (free == 0) {
      return columns == ROW ? 1 : 0;
    }
    try (TaskGroup group = TaskGroup.open()) {
      Task<?>[] children = new Task<?>[Integer.bitCount(free)];
      for (int index = 0; free != 0; index++, free &= free - 1) {
        int square = Integer.lowestOneBit(free);
        children[index] =
            group.fork(
                () ->
                    withGroups(columns | square, (rising | square) << 1, (falling | square) >> 1));
      }
      group.await();
      long solutions = 0;
      for (Task<?> child : children) {
        solutions += (Long) child.result();
      }
      return solutions;
    }
  }

  @Override
  protected void compute() {
    LongTask newest = null;
    for (int free = ROW & ~(columns | rising | falling); free != 0; free &= free - 1) {
      int square = Integer.lowestOneBit(free);
      newest =
          new Queens(columns | square, (rising | square) << 1, (falling | square) >> 1)
              .forkAfter(newest);
    }
    result = columns == ROW ? 1 : joinAll(newest);
  }
}
