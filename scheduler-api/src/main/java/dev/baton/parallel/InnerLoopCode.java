package dev.baton.parallel;

import dev.baton.ElementAction;
import dev.baton.IntAction;
import dev.baton.LongAction;
import dev.baton.Mapper;
import dev.baton.parallel.InnerLoop.Accumulate;
import dev.baton.parallel.InnerLoop.FindElement;
import dev.baton.parallel.InnerLoop.FindIndex;
import dev.baton.parallel.InnerLoop.FoldDoubles;
import dev.baton.parallel.InnerLoop.FoldInts;
import dev.baton.parallel.InnerLoop.FoldLongs;
import dev.baton.parallel.InnerLoop.FoldObjects;
import dev.baton.parallel.InnerLoop.ForEachElement;
import dev.baton.parallel.InnerLoop.ForEachIndex;
import dev.baton.parallel.InnerLoop.ForEachInt;
import dev.baton.parallel.InnerLoop.ForEachLong;
import dev.baton.parallel.InnerLoop.MapElements;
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

/** What {@link InnerLoops#copy} copies. Code in a helper class or a lambda would stay shared. */
final class InnerLoopCode {
  private InnerLoopCode() {}

  static @Nullable Object run(InnerLoop<?> loop, Chunk chunk) throws Exception {
    if (loop instanceof ForEachIndex known) {
      return forEachIndex(known, chunk);
    } else if (loop instanceof ForEachInt known) {
      return forEachInt(known, chunk);
    } else if (loop instanceof ForEachLong known) {
      return forEachLong(known, chunk);
    } else if (loop instanceof ForEachElement<?> known) {
      return forEachElement(known, chunk);
    } else if (loop instanceof MapElements<?> known) {
      return mapElements(known, chunk);
    } else if (loop instanceof FindIndex known) {
      return findIndex(known, chunk);
    } else if (loop instanceof FindElement<?> known) {
      return findElement(known, chunk);
    } else if (loop instanceof FoldInts known) {
      return foldInts(known);
    } else if (loop instanceof FoldLongs known) {
      return foldLongs(known);
    } else if (loop instanceof FoldDoubles known) {
      return foldDoubles(known);
    } else if (loop instanceof FoldObjects<?> known) {
      return foldObjects(known);
    } else if (loop instanceof Accumulate<?, ?> known) {
      return accumulate(known);
    }
    throw new AssertionError(loop);
  }

  private static @Nullable Void forEachIndex(ForEachIndex loop, Chunk chunk) throws Exception {
    IntAction body = loop.body();
    for (int index = chunk.first, end = chunk.limit; index < end; index++) {
      body.run(index);
    }
    return null;
  }

  private static @Nullable Void forEachInt(ForEachInt loop, Chunk chunk) throws Exception {
    int from = loop.from();
    int step = loop.step();
    IntAction body = loop.body();
    int number = from + (int) chunk.start * step;
    for (int index = chunk.first, end = chunk.limit; index < end; index++) {
      body.run(number);
      number += step;
    }
    return null;
  }

  private static @Nullable Void forEachLong(ForEachLong loop, Chunk chunk) throws Exception {
    long from = loop.from();
    long step = loop.step();
    LongAction body = loop.body();
    long number = from + chunk.start * step;
    for (int index = chunk.first, end = chunk.limit; index < end; index++) {
      body.run(number);
      number += step;
    }
    return null;
  }

  private static <T extends @Nullable Object> @Nullable Void forEachElement(
      ForEachElement<T> loop, Chunk chunk) throws Exception {
    List<T> list = loop.list();
    ElementAction<? super T> body = loop.body();
    for (int index = chunk.first, end = chunk.limit; index < end; index++) {
      body.run(list.get(index));
    }
    return null;
  }

  private static <T extends @Nullable Object> @Nullable Void mapElements(
      MapElements<T> loop, Chunk chunk) throws Exception {
    List<T> list = loop.list();
    Mapper<? super T, ?> mapper = loop.mapper();
    for (int index = chunk.first; index < chunk.limit; ) {
      @Nullable Object[] page = loop.results().pageOf(index);
      int base = Results.pageStart(index);
      for (int end = Math.min(base + page.length, chunk.limit); index < end; index++) {
        page[index - base] = mapper.apply(list.get(index));
      }
    }
    return null;
  }

  private static int findIndex(FindIndex loop, Chunk chunk) {
    IntPredicate test = loop.test();
    for (int index = chunk.first, end = chunk.limit; index < end; index++) {
      if (test.test(index)) {
        return index;
      }
    }
    return chunk.limit;
  }

  private static <T extends @Nullable Object> int findElement(FindElement<T> loop, Chunk chunk) {
    List<T> list = loop.list();
    Predicate<? super T> test = loop.test();
    for (int index = chunk.first, end = chunk.limit; index < end; index++) {
      if (test.test(list.get(index))) {
        return index;
      }
    }
    return chunk.limit;
  }

  private static int foldInts(FoldInts loop) {
    int partial = loop.partial();
    IntUnaryOperator mapper = loop.mapper();
    IntBinaryOperator operator = loop.operator();
    for (int index = loop.from(), end = loop.to(); index < end; index++) {
      partial = operator.applyAsInt(partial, mapper.applyAsInt(index));
    }
    return partial;
  }

  private static long foldLongs(FoldLongs loop) {
    long partial = loop.partial();
    IntToLongFunction mapper = loop.mapper();
    LongBinaryOperator operator = loop.operator();
    for (int index = loop.from(), end = loop.to(); index < end; index++) {
      partial = operator.applyAsLong(partial, mapper.applyAsLong(index));
    }
    return partial;
  }

  private static double foldDoubles(FoldDoubles loop) {
    double partial = loop.partial();
    IntToDoubleFunction mapper = loop.mapper();
    DoubleBinaryOperator operator = loop.operator();
    for (int index = loop.from(), end = loop.to(); index < end; index++) {
      partial = operator.applyAsDouble(partial, mapper.applyAsDouble(index));
    }
    return partial;
  }

  private static <T extends @Nullable Object> T foldObjects(FoldObjects<T> loop) {
    T partial = loop.partial();
    IntFunction<? extends T> mapper = loop.mapper();
    BinaryOperator<T> operator = loop.operator();
    for (int index = loop.from(), end = loop.to(); index < end; index++) {
      partial = operator.apply(partial, mapper.apply(index));
    }
    return partial;
  }

  private static <T extends @Nullable Object, A extends @Nullable Object> A accumulate(
      Accumulate<T, A> loop) {
    A container = loop.container();
    List<T> list = loop.list();
    BiConsumer<A, ? super T> accumulator = loop.accumulator();
    for (int index = loop.from(), end = loop.to(); index < end; index++) {
      accumulator.accept(container, list.get(index));
    }
    return container;
  }
}
