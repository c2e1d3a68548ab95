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

  /** Returns the first index that passes, or else the chunk's limit. */
  record FindIndex(IntPredicate test) implements InnerLoop<Integer> {}

  record FindElement<T extends @Nullable Object>(List<T> list, Predicate<? super T> test)
      implements InnerLoop<Integer> {}

  /** Adds the values of a part of the chunk to a partial result. */
  record FoldInts(
      int partial, int from, int to, IntUnaryOperator mapper, IntBinaryOperator operator)
      implements InnerLoop<Integer> {}

  record FoldLongs(
      long partial, int from, int to, IntToLongFunction mapper, LongBinaryOperator operator)
      implements InnerLoop<Long> {}

  record FoldDoubles(
      double partial, int from, int to, IntToDoubleFunction mapper, DoubleBinaryOperator operator)
      implements InnerLoop<Double> {}

  record FoldObjects<T extends @Nullable Object>(
      T partial, int from, int to, IntFunction<? extends T> mapper, BinaryOperator<T> operator)
      implements InnerLoop<T> {}

  record Accumulate<T extends @Nullable Object, A extends @Nullable Object>(
      A container, int from, int to, List<T> list, BiConsumer<A, ? super T> accumulator)
      implements InnerLoop<A> {}
}
