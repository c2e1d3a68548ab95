package dev.baton;

import dev.baton.internal.ExecutionContext;
import dev.baton.internal.Failures;
import dev.baton.internal.Joins;
import dev.baton.parallel.Ranges;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Parallel algorithms. All run on {@link Scheduler#current()} and nest. They throw, and treat
 * cancellation and interrupts, as {@link TaskGroup#await} does.
 */
public final class Parallel {
  private Parallel() {}

  /**
   * Calls two branches, perhaps in parallel, and merges their results. This is the cheapest fork:
   * it needs no cutoff. The branches may run one after the other, so neither may wait for the
   * other.
   */
  public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
      R join(Callable<A> left, Callable<B> right, BiFunction<? super A, ? super B, R> merge) {
    ExecutionContext context = ExecutionContext.current();
    if (!Joins.hasSurplus(context)) {
      return Joins.fork(context, left, right, merge);
    }
    try {
      return merge.apply(left.call(), right.call());
    } catch (Exception failure) {
      throw Failures.ofDirectCall(failure);
    }
  }

  /** Runs actions in parallel, and waits for them all. They may wait for each other. */
  public static void invoke(Action... actions) {
    List<Action> checked = List.of(actions);
    try (TaskGroup group = TaskGroup.open()) {
      for (Action action : checked) {
        group.run(action);
      }
      group.await();
    }
  }

  // Loops over numbers.

  /**
   * Runs a body for each int from {@code from} up to but not including {@code to}, in no particular
   * order. It needs no grain size, and iterations may block or wait for each other.
   */
  public static void forRange(int from, int to, IntAction body) {
    forRange(from, to, 1, Partitioner.automatic(), body);
  }

  /** Like {@link #forRange(int, int, IntAction)}, with a step of 1 or more. */
  public static void forRange(int from, int to, int step, IntAction body) {
    forRange(from, to, step, Partitioner.automatic(), body);
  }

  /** Like {@link #forRange(int, int, IntAction)}, divided by a partitioner. */
  public static void forRange(int from, int to, Partitioner partitioner, IntAction body) {
    forRange(from, to, 1, partitioner, body);
  }

  /** Like {@link #forRange(int, int, IntAction)}, with a step and a partitioner. */
  public static void forRange(int from, int to, int step, Partitioner partitioner, IntAction body) {
    Ranges.forEachInt(from, to, step, partitioner, body);
  }

  /** Like {@link #forRange(int, int, IntAction)}, over at most {@code Long.MAX_VALUE} longs. */
  public static void forLongRange(long from, long to, LongAction body) {
    forLongRange(from, to, 1, Partitioner.automatic(), body);
  }

  /** Like {@link #forLongRange(long, long, LongAction)}, with a step of 1 or more. */
  public static void forLongRange(long from, long to, long step, LongAction body) {
    forLongRange(from, to, step, Partitioner.automatic(), body);
  }

  /** Like {@link #forLongRange(long, long, LongAction)}, with a step and a partitioner. */
  public static void forLongRange(
      long from, long to, long step, Partitioner partitioner, LongAction body) {
    Ranges.forEachLong(from, to, step, partitioner, body);
  }

  /** Hands a body disjoint sub-ranges that together cover the range. */
  public static void forSubranges(int from, int to, IntRangeAction body) {
    forSubranges(from, to, Partitioner.automatic(), body);
  }

  /** Like {@link #forSubranges(int, int, IntRangeAction)}, divided by a partitioner. */
  public static void forSubranges(int from, int to, Partitioner partitioner, IntRangeAction body) {
    Ranges.forEachSubrange(
        from, to, partitioner, body, (start, end) -> body.run((int) start, (int) end));
  }

  /** Like {@link #forSubranges(int, int, IntRangeAction)}, over longs. */
  public static void forLongSubranges(long from, long to, LongRangeAction body) {
    forLongSubranges(from, to, Partitioner.automatic(), body);
  }

  /** Like {@link #forLongSubranges(long, long, LongRangeAction)}, divided by a partitioner. */
  public static void forLongSubranges(
      long from, long to, Partitioner partitioner, LongRangeAction body) {
    Ranges.forEachSubrange(from, to, partitioner, body, body);
  }
}
