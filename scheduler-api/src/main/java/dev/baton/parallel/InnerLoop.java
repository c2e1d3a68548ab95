package dev.baton.parallel;

import dev.baton.ElementAction;
import dev.baton.IntAction;
import dev.baton.LongAction;
import dev.baton.Mapper;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A loop that calls a program's function for each index of a chunk, and returns an {@code R}. The
 * records only describe it: the code is in {@link InnerLoopCode}, where it can be copied.
 */
sealed interface InnerLoop<R extends @Nullable Object> extends Loop.Kernel {
  @Override
  default void run(InnerLoops loops, Chunk chunk) throws Exception {
    loops.run(this, chunk);
  }

  record ForEachIndex(IntAction body) implements InnerLoop<@Nullable Void> {}

  record ForEachInt(int from, int step, IntAction body) implements InnerLoop<@Nullable Void> {}

  record ForEachLong(long from, long step, LongAction body) implements InnerLoop<@Nullable Void> {}

  record ForEachElement<T extends @Nullable Object>(List<T> list, ElementAction<? super T> body)
      implements InnerLoop<@Nullable Void> {}

  record MapElements<T extends @Nullable Object>(
      List<T> list, Mapper<? super T, ?> mapper, Results<?> results)
      implements InnerLoop<@Nullable Void> {}

  /** Returns whether an index passed. The chunk then stands at that one. */
  record FindIndex(IntPredicate test) implements InnerLoop<Boolean> {}

  record FindElement<T extends @Nullable Object>(List<T> list, Predicate<? super T> test)
      implements InnerLoop<Boolean> {}

  /** Adds each index's value to a partial result. */
  record FoldInts(int partial, IntUnaryOperator mapper, IntBinaryOperator operator)
      implements InnerLoop<Integer> {}

  record FoldLongs(long partial, IntToLongFunction mapper, LongBinaryOperator operator)
      implements InnerLoop<Long> {}

  /** Stops at the index where a block of the fixed grouping ends. */
  record FoldDoubles(
      double partial, int end, IntToDoubleFunction mapper, DoubleBinaryOperator operator)
      implements InnerLoop<Double> {}

  record FoldObjects<T extends @Nullable Object>(
      T partial, int end, IntFunction<? extends T> mapper, BinaryOperator<T> operator)
      implements InnerLoop<T> {}

  record Accumulate<T extends @Nullable Object, A extends @Nullable Object>(
      A container, List<T> list, BiConsumer<A, ? super T> accumulator) implements InnerLoop<A> {}
}
