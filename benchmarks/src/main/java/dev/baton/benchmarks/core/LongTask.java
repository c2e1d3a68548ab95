package dev.baton.benchmarks.core;

import java.util.concurrent.RecursiveAction;
import org.jspecify.annotations.Nullable;

/** ForkJoinPool's best idiom: an unboxed result, and siblings linked without a list. */
@SuppressWarnings("serial")
abstract class LongTask extends RecursiveAction {
  long result;
  private @Nullable LongTask older;

  /** Forks this task, and returns it as the newest of its siblings. */
  final LongTask forkAfter(@Nullable LongTask sibling) {
    older = sibling;
    fork();
    return this;
  }

  /** Joins newest first, so that each task is on top of the worker's queue. */
  static long joinAll(@Nullable LongTask newest) {
    long sum = 0;
    for (LongTask task = newest; task != null; task = task.older) {
      task.join();
      sum += task.result;
    }
    return sum;
  }
}
