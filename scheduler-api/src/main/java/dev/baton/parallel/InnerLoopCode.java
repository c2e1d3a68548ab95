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
import org.jspecify.annotations.Nullable;

/** What {@link InnerLoops#copy} copies. Code in a helper class or a lambda would stay shared. */
final class InnerLoopCode implements InnerLoops {
  @Override
  public void forEachInt(Chunk chunk, int from, int step, IntAction body) throws Exception {
    int first = from + (int) chunk.start * step;
    if (step == 1) { // With a known step the compiler drops bounds checks and uses vectors.
      for (int offset = 0; offset < chunk.limit; offset = chunk.next(offset)) {
        body.run(first + offset);
      }
    } else {
      for (int offset = 0; offset < chunk.limit; offset = chunk.next(offset)) {
        body.run(first + offset * step);
      }
    }
  }

  @Override
  public void forEachLong(Chunk chunk, long from, long step, LongAction body) throws Exception {
    long index = from + chunk.start * step;
    for (int offset = 0; offset < chunk.limit; offset = chunk.next(offset), index += step) {
      body.run(index);
    }
  }

  @Override
  public <T extends @Nullable Object> void forEachElement(
      Chunk chunk, List<T> list, ElementAction<? super T> body) throws Exception {
    int first = (int) chunk.start;
    for (int offset = 0; offset < chunk.limit; offset = chunk.next(offset)) {
      body.run(list.get(first + offset));
    }
  }

  @Override
  public <T extends @Nullable Object> void map(
      Chunk chunk, List<T> list, Mapper<? super T, ?> mapper, @Nullable Object[] results)
      throws Exception {
    int first = (int) chunk.start;
    for (int offset = 0; offset < chunk.limit; offset = chunk.next(offset)) {
      results[first + offset] = mapper.apply(list.get(first + offset));
    }
  }

  @Override
  public boolean find(Chunk chunk, int from, IntPredicate test) {
    int first = from + (int) chunk.start;
    for (int offset = 0; offset < chunk.limit; offset = chunk.next(offset)) {
      if (test.test(first + offset)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int foldInts(
      Chunk chunk,
      int from,
      int start,
      int end,
      int partial,
      IntUnaryOperator mapper,
      IntBinaryOperator operator) {
    int result = partial;
    int first = from + (int) chunk.start;
    for (int offset = start; offset < Math.min(end, chunk.limit); offset = chunk.next(offset)) {
      result = operator.applyAsInt(result, mapper.applyAsInt(first + offset));
    }
    return result;
  }

  @Override
  public long foldLongs(
      Chunk chunk,
      int from,
      int start,
      int end,
      long partial,
      IntToLongFunction mapper,
      LongBinaryOperator operator) {
    long result = partial;
    int first = from + (int) chunk.start;
    for (int offset = start; offset < Math.min(end, chunk.limit); offset = chunk.next(offset)) {
      result = operator.applyAsLong(result, mapper.applyAsLong(first + offset));
    }
    return result;
  }

  @Override
  public double foldDoubles(
      Chunk chunk,
      int from,
      int start,
      int end,
      double partial,
      IntToDoubleFunction mapper,
      DoubleBinaryOperator operator) {
    double result = partial;
    int first = from + (int) chunk.start;
    for (int offset = start; offset < Math.min(end, chunk.limit); offset = chunk.next(offset)) {
      result = operator.applyAsDouble(result, mapper.applyAsDouble(first + offset));
    }
    return result;
  }

  @Override
  public <T extends @Nullable Object> T foldObjects(
      Chunk chunk,
      int from,
      int start,
      int end,
      T partial,
      IntFunction<? extends T> mapper,
      BinaryOperator<T> operator) {
    T result = partial;
    int first = from + (int) chunk.start;
    for (int offset = start; offset < Math.min(end, chunk.limit); offset = chunk.next(offset)) {
      result = operator.apply(result, mapper.apply(first + offset));
    }
    return result;
  }

  @Override
  public <T extends @Nullable Object, A extends @Nullable Object> A accumulate(
      Chunk chunk, List<T> list, int start, A container, BiConsumer<A, ? super T> accumulator) {
    int first = (int) chunk.start;
    for (int offset = start; offset < chunk.limit; offset = chunk.next(offset)) {
      accumulator.accept(container, list.get(first + offset));
    }
    return container;
  }
}
