package dev.baton.parallel;

import dev.baton.waiting.ExecutionContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Combines the values of a range in order, however the loop happens to be split.
 *
 * <p>An operator that is associative only up to rounding needs more: the same grouping on every
 * run. The range is then cut into blocks whose size depends on its length alone; each block is
 * folded from the left, and the blocks are combined pairwise. A share that starts inside a block
 * keeps those values apart, as <em>strays</em>, until the block's first part is there to take them.
 */
final class Reduction<A extends @Nullable Object> {
  /** Makes the loop that adds the values of a range of indexes to a partial result. */
  interface Fold<A extends @Nullable Object> {
    InnerLoop<A> onto(A partial, int from, int to);
  }

  private static final int SMALLEST_BLOCK = 32;

  /** If one level of the pairwise combination takes this long, the next are run in parallel. */
  private static final long SLOW_LEVEL_NANOS = 50_000;

  private final IntFunction<A> seed;
  private final Fold<A> fold;
  private final BinaryOperator<A> operator;
  private final List<Run<A>> runs = new ArrayList<>(2);

  /** What one share has produced: its strays, and then a partial result for each block. */
  private static final class Run<A extends @Nullable Object> {
    final long start;
    final List<A> partials = new ArrayList<>();
    int strays;

    /** Where the last partial result ends. */
    long end;

    Run(long start) {
      this.start = start;
      this.end = start;
    }
  }

  /** The seed makes a partial result from one index's value. */
  Reduction(IntFunction<A> seed, Fold<A> fold, BinaryOperator<A> operator) {
    this.seed = seed;
    this.fold = fold;
    this.operator = operator;
  }

  /** Reduces a range that is not empty, with a grouping that may differ from run to run. */
  A inAnyGrouping(int from, int to, Object body) {
    return reduce(from, Ranges.count(from, to, 1), 0, body);
  }

  /** Reduces a range that is not empty, with a grouping that depends only on its length. */
  A inFixedGrouping(int from, int to, Object body) {
    long count = Ranges.count(from, to, 1);
    return reduce(from, count, blockSize(count), body);
  }

  /**
   * Like {@link #inAnyGrouping}, from 0, for a caller that has a place in a larger loop's width.
   */
  A within(Width width, int length, Object body) {
    Loop.runWithin(width, length, body, (loops, chunk) -> runChunk(loops, chunk, 0));
    return combineRuns();
  }

  /** About the square root, so that neither the blocks nor the strays are ever many. */
  static int blockSize(long count) {
    return Math.max(SMALLEST_BLOCK, 2 * Integer.highestOneBit((int) Math.sqrt((double) count)));
  }

  private A reduce(int from, long count, int block, Object body) {
    Partitioning partitioning = Partitioning.alignedTo(Math.max(1, block));
    Loop.run(from, count, partitioning, body, (loops, chunk) -> runChunk(loops, chunk, block));
    return combineRuns();
  }

  private A combineRuns() {
    return combinePairwise(runs.size() == 1 ? runs.get(0).partials : joinRuns());
  }

  /** Returns a partial result for each block, in order. */
  private List<A> joinRuns() {
    runs.sort(Comparator.comparingLong(run -> run.start));
    List<A> blocks = runs.get(0).partials;
    for (Run<A> run : runs.subList(1, runs.size())) {
      int last = blocks.size() - 1;
      for (A stray : run.partials.subList(0, run.strays)) {
        blocks.set(last, operator.apply(blocks.get(last), stray));
      }
      blocks.addAll(run.partials.subList(run.strays, run.partials.size()));
    }
    return blocks;
  }

  private void runChunk(InnerLoops loops, Chunk chunk, int block) throws Exception {
    Run<A> run = runOf(chunk);
    List<A> partials = run.partials;
    for (int index = chunk.first; index < chunk.limit; ) {
      long position = chunk.iterationAt(index);
      if (position < run.end) {
        int last = partials.size() - 1;
        int end = index + (int) Math.min(run.end - position, chunk.limit - index);
        partials.set(last, loops.run(fold.onto(partials.get(last), index, end), chunk));
        index = end;
        continue;
      }
      partials.add(seed.apply(index++));
      if (block == 0) {
        run.end = Long.MAX_VALUE;
      } else if (position % block == 0) {
        run.end = position + block;
      } else {
        run.strays++;
      }
    }
  }

  @SuppressWarnings("unchecked") // Only this method sets the state.
  private Run<A> runOf(Chunk chunk) {
    if (chunk.state instanceof Run<?> known) {
      return (Run<A>) known;
    }
    Run<A> run = new Run<>(chunk.start);
    chunk.state = run;
    synchronized (runs) {
      runs.add(run);
    }
    return run;
  }

  private A combinePairwise(List<A> partials) {
    boolean slow = false;
    for (int distance = 1; distance < partials.size(); distance *= 2) {
      int gap = distance;
      int pairs = (partials.size() + gap - 1) / (2 * gap);
      IntConsumer combine =
          pair -> {
            int left = 2 * gap * pair;
            partials.set(left, operator.apply(partials.get(left), partials.get(left + gap)));
          };
      if (slow || pairs == 1) {
        Blocks.inParallel(pairs, combine);
      } else {
        ExecutionContext context = ExecutionContext.current();
        long start = context.measuredNanos();
        for (int pair = 0; pair < pairs; pair++) {
          combine.accept(pair);
        }
        slow = context.measuredNanos() - start > SLOW_LEVEL_NANOS;
      }
    }
    return partials.get(0);
  }
}
