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

/** What {@link InnerLoops#copy} copies. Code in a helper class or a lambda would stay shared. */
final class InnerLoopCode implements InnerLoops {
  @Override
  public void forEachIndex(Chunk chunk, IntAction body) throws Exception {
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      body.run(index);
    }
  }

  @Override
  public void forEachInt(Chunk chunk, int from, int step, IntAction body) throws Exception {
    int number = from + (int) chunk.position() * step;
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      body.run(number);
      number += step;
    }
  }

  @Override
  public void forEachLong(Chunk chunk, long from, long step, LongAction body) throws Exception {
    long number = from + chunk.position() * step;
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      body.run(number);
      number += step;
    }
  }

  @Override
  public <T extends @Nullable Object> void forEachElement(
      Chunk chunk, List<T> list, ElementAction<? super T> body) throws Exception {
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      body.run(list.get(index));
    }
  }

  @Override
  public <T extends @Nullable Object> void map(
      Chunk chunk, List<T> list, Mapper<? super T, ?> mapper, @Nullable Object[] results, int base)
      throws Exception {
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      results[index - base] = mapper.apply(list.get(index));
    }
  }

  @Override
  public boolean findIndex(Chunk chunk, IntPredicate test) {
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      if (test.test(index)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public <T extends @Nullable Object> boolean findElement(
      Chunk chunk, List<T> list, Predicate<? super T> test) {
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      if (test.test(list.get(index))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int foldInts(
      Chunk chunk, int partial, IntUnaryOperator mapper, IntBinaryOperator operator) {
    int result = partial;
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      result = operator.applyAsInt(result, mapper.applyAsInt(index));
    }
    return result;
  }

  @Override
  public long foldLongs(
      Chunk chunk, long partial, IntToLongFunction mapper, LongBinaryOperator operator) {
    long result = partial;
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      result = operator.applyAsLong(result, mapper.applyAsLong(index));
    }
    return result;
  }

  @Override
  public double foldDoubles(
      Chunk chunk,
      int end,
      double partial,
      IntToDoubleFunction mapper,
      DoubleBinaryOperator operator) {
    double result = partial;
    for (int index = chunk.index; index < Math.min(end, chunk.limit); index = chunk.next(index)) {
      result = operator.applyAsDouble(result, mapper.applyAsDouble(index));
    }
    return result;
  }

  @Override
  public <T extends @Nullable Object> T foldObjects(
      Chunk chunk,
      int end,
      T partial,
      IntFunction<? extends T> mapper,
      BinaryOperator<T> operator) {
    T result = partial;
    for (int index = chunk.index; index < Math.min(end, chunk.limit); index = chunk.next(index)) {
      result = operator.apply(result, mapper.apply(index));
    }
    return result;
  }

  @Override
  public <T extends @Nullable Object, A extends @Nullable Object> A accumulate(
      Chunk chunk, List<T> list, A container, BiConsumer<A, ? super T> accumulator) {
    for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
      accumulator.accept(container, list.get(index));
    }
    return container;
  }
}
