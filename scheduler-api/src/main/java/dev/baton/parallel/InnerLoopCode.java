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
      return foldInts(known, chunk);
    } else if (loop instanceof FoldLongs known) {
      return foldLongs(known, chunk);
    } else if (loop instanceof FoldDoubles known) {
      return foldDoubles(known, chunk);
    } else if (loop instanceof FoldObjects<?> known) {
      return foldObjects(known, chunk);
    } else if (loop instanceof Accumulate<?, ?> known) {
      return accumulate(known, chunk);
    }
    throw new AssertionError(loop);
  }

  private static @Nullable Void forEachIndex(ForEachIndex loop, Chunk chunk) throws Exception {
    IntAction body = loop.body();
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      body.run(index);
    }
    return null;
  }

  private static @Nullable Void forEachInt(ForEachInt loop, Chunk chunk) throws Exception {
    int from = loop.from();
    int step = loop.step();
    IntAction body = loop.body();
    int number = from + (int) chunk.position() * step;
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      body.run(number);
      number += step;
    }
    return null;
  }

  private static @Nullable Void forEachLong(ForEachLong loop, Chunk chunk) throws Exception {
    long from = loop.from();
    long step = loop.step();
    LongAction body = loop.body();
    long number = from + chunk.position() * step;
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      body.run(number);
      number += step;
    }
    return null;
  }

  private static <T extends @Nullable Object> @Nullable Void forEachElement(
      ForEachElement<T> loop, Chunk chunk) throws Exception {
    List<T> list = loop.list();
    ElementAction<? super T> body = loop.body();
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      body.run(list.get(index));
    }
    return null;
  }

  private static <T extends @Nullable Object> @Nullable Void mapElements(
      MapElements<T> loop, Chunk chunk) throws Exception {
    List<T> list = loop.list();
    Mapper<? super T, ?> mapper = loop.mapper();
    while (chunk.index < chunk.limit) {
      @Nullable Object[] page = loop.results().pageOf(chunk.index);
      int base = Results.pageStart(chunk.index);
      int end = base + page.length;
      for (int index = chunk.index; index < Math.min(end, chunk.limit); index = chunk.next(index)) {
        page[index - base] = mapper.apply(list.get(index));
      }
    }
    return null;
  }

  private static boolean findIndex(FindIndex loop, Chunk chunk) {
    IntPredicate test = loop.test();
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      if (test.test(index)) {
        return true;
      }
    }
    return false;
  }

  private static <T extends @Nullable Object> boolean findElement(
      FindElement<T> loop, Chunk chunk) {
    List<T> list = loop.list();
    Predicate<? super T> test = loop.test();
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      if (test.test(list.get(index))) {
        return true;
      }
    }
    return false;
  }

  private static int foldInts(FoldInts loop, Chunk chunk) {
    int partial = loop.partial();
    IntUnaryOperator mapper = loop.mapper();
    IntBinaryOperator operator = loop.operator();
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      partial = operator.applyAsInt(partial, mapper.applyAsInt(index));
    }
    return partial;
  }

  private static long foldLongs(FoldLongs loop, Chunk chunk) {
    long partial = loop.partial();
    IntToLongFunction mapper = loop.mapper();
    LongBinaryOperator operator = loop.operator();
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      partial = operator.applyAsLong(partial, mapper.applyAsLong(index));
    }
    return partial;
  }

  private static double foldDoubles(FoldDoubles loop, Chunk chunk) {
    double partial = loop.partial();
    int end = loop.end();
    IntToDoubleFunction mapper = loop.mapper();
    DoubleBinaryOperator operator = loop.operator();
    for (int index = chunk.index; index < Math.min(end, chunk.limit); index = chunk.next(index)) {
      partial = operator.applyAsDouble(partial, mapper.applyAsDouble(index));
    }
    return partial;
  }

  private static <T extends @Nullable Object> T foldObjects(FoldObjects<T> loop, Chunk chunk) {
    T partial = loop.partial();
    int end = loop.end();
    IntFunction<? extends T> mapper = loop.mapper();
    BinaryOperator<T> operator = loop.operator();
    for (int index = chunk.index; index < Math.min(end, chunk.limit); index = chunk.next(index)) {
      partial = operator.apply(partial, mapper.apply(index));
    }
    return partial;
  }

  private static <T extends @Nullable Object, A extends @Nullable Object> A accumulate(
      Accumulate<T, A> loop, Chunk chunk) {
    A container = loop.container();
    List<T> list = loop.list();
    BiConsumer<A, ? super T> accumulator = loop.accumulator();
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      accumulator.accept(container, list.get(index));
    }
    return container;
  }
}
