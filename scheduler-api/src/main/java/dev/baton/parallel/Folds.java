package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import dev.baton.parallel.Reduction.Fold;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collector;
import org.jspecify.annotations.Nullable;

/** A {@link Reduction} for each type. Only partial results are boxed. */
public final class Folds {
  private Folds() {}

  public static int ofInts(
      int from, int to, int identity, IntUnaryOperator mapper, IntBinaryOperator operator) {
    requireNonNull(mapper, "mapper");
    requireNonNull(operator, "operator");
    if (from >= to) {
      return identity;
    }
    Fold<Integer> fold =
        (partial, start, end) -> new InnerLoop.FoldInts(partial, start, end, mapper, operator);
    Reduction<Integer> reduction = new Reduction<>(mapper::applyAsInt, fold, operator::applyAsInt);
    return operator.applyAsInt(identity, reduction.inAnyGrouping(from, to, mapper));
  }

  public static long ofLongs(
      int from, int to, long identity, IntToLongFunction mapper, LongBinaryOperator operator) {
    requireNonNull(mapper, "mapper");
    requireNonNull(operator, "operator");
    if (from >= to) {
      return identity;
    }
    Fold<Long> fold =
        (partial, start, end) -> new InnerLoop.FoldLongs(partial, start, end, mapper, operator);
    Reduction<Long> reduction = new Reduction<>(mapper::applyAsLong, fold, operator::applyAsLong);
    return operator.applyAsLong(identity, reduction.inAnyGrouping(from, to, mapper));
  }

  public static double ofDoubles(
      int from,
      int to,
      double identity,
      IntToDoubleFunction mapper,
      DoubleBinaryOperator operator) {
    requireNonNull(mapper, "mapper");
    requireNonNull(operator, "operator");
    if (from >= to) {
      return identity;
    }
    Fold<Double> fold =
        (partial, start, end) -> new InnerLoop.FoldDoubles(partial, start, end, mapper, operator);
    Reduction<Double> reduction =
        new Reduction<>(mapper::applyAsDouble, fold, operator::applyAsDouble);
    return operator.applyAsDouble(identity, reduction.inFixedGrouping(from, to, mapper));
  }

  public static <T extends @Nullable Object> T ofElements(
      Collection<? extends T> elements, T identity, BinaryOperator<T> operator) {
    List<? extends T> list = Elements.indexed(elements);
    return ofObjects(0, list.size(), identity, list::get, operator, operator);
  }

  /** The body is whichever of the program's functions tells this reduction from others. */
  public static <T extends @Nullable Object> T ofObjects(
      int from,
      int to,
      T identity,
      IntFunction<? extends T> mapper,
      BinaryOperator<T> operator,
      Object body) {
    requireNonNull(mapper, "mapper");
    requireNonNull(operator, "operator");
    if (from >= to) {
      return identity;
    }
    Fold<T> fold =
        (partial, start, end) -> new InnerLoop.FoldObjects<>(partial, start, end, mapper, operator);
    Reduction<T> reduction = new Reduction<>(mapper::apply, fold, operator);
    return operator.apply(identity, reduction.inFixedGrouping(from, to, body));
  }

  public static <T extends @Nullable Object, A extends @Nullable Object, R extends @Nullable Object>
      R collect(Collection<T> elements, Collector<? super T, A, R> collector) {
    if (Elements.isBetterSplit(elements)) {
      return Streams.collect(elements.spliterator(), collector);
    }
    List<T> list = Elements.indexed(elements);
    if (list.isEmpty()) {
      return collector.finisher().apply(collector.supplier().get());
    }
    BiConsumer<A, ? super T> accumulator = collector.accumulator();
    IntFunction<A> seed =
        index -> {
          A container = collector.supplier().get();
          accumulator.accept(container, list.get(index));
          return container;
        };
    Fold<A> fold =
        (container, start, end) ->
            new InnerLoop.Accumulate<T, A>(container, start, end, list, accumulator);
    Reduction<A> reduction = new Reduction<>(seed, fold, collector.combiner());
    return collector.finisher().apply(reduction.inAnyGrouping(0, list.size(), accumulator));
  }
}
