package dev.baton;

import dev.baton.fork.Joins;
import dev.baton.parallel.Elements;
import dev.baton.parallel.Folds;
import dev.baton.parallel.Groups;
import dev.baton.parallel.Ranges;
import dev.baton.parallel.Scans;
import dev.baton.parallel.Searches;
import dev.baton.parallel.Sorts;
import dev.baton.parallel.Streams;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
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
import java.util.function.ToLongFunction;
import java.util.stream.Collector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parallel algorithms. All run on {@link Scheduler#current()} and nest. They throw, and treat
 * cancellation and interrupts, as {@link TaskGroup#await} does.
 *
 * <p>An outside thread borrows a free virtual processor and takes part in its own loop, sort or
 * {@code invoke}. If none is free, or the scheduler places or binds its workers or is in user mode,
 * it only waits.
 *
 * <p>{@code forEach} and {@code collect} split a collection without random access by its
 * spliterator, and copy it only if it is small or does not split. The searches copy one in growing
 * batches, and {@code map} and {@code reduce} all at once.
 */
public final class Parallel {
  private Parallel() {}

  /**
   * Calls two branches, perhaps in parallel, and merges their results. This is the cheapest fork:
   * it needs no cutoff. The branches may run one after the other, so neither may wait for the
   * other. A recursion notices a cancellation at its next join, but an interrupt only where it
   * awaits a branch that it has forked.
   */
  public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
      R join(Callable<A> left, Callable<B> right, BiFunction<? super A, ? super B, R> merge) {
    return Joins.join(left, right, merge);
  }

  /** Runs actions in parallel, and waits for them all. They may wait for each other. */
  public static void invoke(Action... actions) {
    List<Action> checked = List.of(actions);
    Groups.run(group -> checked.forEach(group::run));
  }

  // Loops over numbers.

  /**
   * Runs a body for each int from {@code from} up to but not including {@code to}, in no particular
   * order. It needs no grain size. Iterations may run one after another, so they must not wait for
   * each other; {@link Partitioner#concurrently} lets more of them block at once.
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

  // Loops over elements.

  /** Runs a body for each element, as {@link #forRange(int, int, IntAction)} does for each int. */
  public static <T extends @Nullable Object> void forEach(
      T[] array, ElementAction<? super T> body) {
    forEach(array, Partitioner.automatic(), body);
  }

  /** Like {@link #forEach(Object[], ElementAction)}, divided by a partitioner. */
  public static <T extends @Nullable Object> void forEach(
      T[] array, Partitioner partitioner, ElementAction<? super T> body) {
    forEach(Arrays.asList(array), partitioner, body);
  }

  /**
   * Runs a body for each element. An iterable that is not a collection is read by one task at a
   * time, in batches of at most 1,024, so it may be larger than memory.
   */
  public static <T extends @Nullable Object> void forEach(
      Iterable<T> elements, ElementAction<? super T> body) {
    forEach(elements, Partitioner.automatic(), body);
  }

  /**
   * Like {@link #forEach(Iterable, ElementAction)}, divided by a partitioner.
   *
   * @throws IllegalArgumentException if the iterable is no collection, and the partitioner is
   *     neither {@link Partitioner#automatic} nor {@link Partitioner#concurrently}
   */
  public static <T extends @Nullable Object> void forEach(
      Iterable<T> elements, Partitioner partitioner, ElementAction<? super T> body) {
    Elements.forEach(elements, partitioner, body);
  }

  /** Returns each element's result, in the elements' order, as an unmodifiable list. */
  public static <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Collection<T> elements, Mapper<? super T, ? extends R> mapper) {
    return map(elements, Partitioner.automatic(), mapper);
  }

  /** Like {@link #map(Collection, Mapper)}, divided by a partitioner. */
  public static <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Collection<T> elements, Partitioner partitioner, Mapper<? super T, ? extends R> mapper) {
    return Elements.map(elements, partitioner, mapper);
  }

  // Reductions.

  /**
   * Combines the identity and the elements, in order. The operator must be associative, and need
   * not be commutative. How elements are grouped depends only on their number, so a floating-point
   * result has the same bits on every run and with any number of workers.
   */
  public static <T extends @Nullable Object> T reduce(
      Collection<? extends T> elements, T identity, BinaryOperator<T> operator) {
    return Folds.ofElements(elements, identity, operator);
  }

  /** Like {@link #reduce(Collection, Object, BinaryOperator)}, over a value for each index. */
  public static <T extends @Nullable Object> T reduce(
      int from, int to, T identity, IntFunction<? extends T> mapper, BinaryOperator<T> operator) {
    return Folds.ofObjects(from, to, identity, mapper, operator, mapper);
  }

  /** Combines the identity and an int for each index, in order, by an associative operator. */
  public static int reduceInt(
      int from, int to, int identity, IntUnaryOperator mapper, IntBinaryOperator operator) {
    return Folds.ofInts(from, to, identity, mapper, operator);
  }

  /** Like {@link #reduceInt}, for longs. */
  public static long reduceLong(
      int from, int to, long identity, IntToLongFunction mapper, LongBinaryOperator operator) {
    return Folds.ofLongs(from, to, identity, mapper, operator);
  }

  /** Like {@link #reduceInt}, for doubles. The result has the same bits on every run. */
  public static double reduceDouble(
      int from,
      int to,
      double identity,
      IntToDoubleFunction mapper,
      DoubleBinaryOperator operator) {
    return Folds.ofDoubles(from, to, identity, mapper, operator);
  }

  /** Collects the elements in order. No container is used by two tasks at once. */
  public static <T extends @Nullable Object, A extends @Nullable Object, R extends @Nullable Object>
      R collect(Collection<T> elements, Collector<? super T, A, R> collector) {
    return Folds.collect(elements, collector);
  }

  /**
   * Replaces each element with the combination of it and all before it, by an associative operator.
   * Rounding is the same on every run. After an exception the contents are undefined.
   */
  public static <T extends @Nullable Object> void scan(T[] array, BinaryOperator<T> operator) {
    Scans.of(array, operator);
  }

  /** Like {@link #scan(Object[], BinaryOperator)}, for ints. */
  public static void scan(int[] array, IntBinaryOperator operator) {
    Scans.of(array, operator);
  }

  /** Like {@link #scan(Object[], BinaryOperator)}, for longs. */
  public static void scan(long[] array, LongBinaryOperator operator) {
    Scans.of(array, operator);
  }

  /** Like {@link #scan(Object[], BinaryOperator)}, for doubles. */
  public static void scan(double[] array, DoubleBinaryOperator operator) {
    Scans.of(array, operator);
  }

  // Streams.

  /**
   * Runs a JDK stream here instead of on the common pool, and collects its elements in order. The
   * stream may be sequential or parallel. Its stateless steps, such as {@code filter}, {@code map}
   * and {@code flatMap}, run in parallel on Baton. A stateful one, such as {@code sorted}, {@code
   * distinct} or {@code limit}, may run on the common pool, along with the steps before it. As with
   * a terminal operation, closing the stream is left to the caller.
   */
  public static <T extends @Nullable Object, A extends @Nullable Object, R extends @Nullable Object>
      R collect(Stream<T> stream, Collector<? super T, A, R> collector) {
    return Streams.collect(Streams.elementsOf(stream), collector);
  }

  /** Like {@link #collect(Stream, Collector)}, but runs a body for each element, in no order. */
  public static <T extends @Nullable Object> void forEach(
      Stream<T> stream, ElementAction<? super T> body) {
    Streams.forEach(stream, body);
  }

  /**
   * Like {@link #collect(Stream, Collector)}, but combines the identity and the elements, in order,
   * by an associative operator. How they are grouped may differ from run to run.
   */
  public static <T extends @Nullable Object> T reduce(
      Stream<? extends T> stream, T identity, BinaryOperator<T> operator) {
    return Streams.reduce(Streams.elementsOf(stream), identity, operator);
  }

  // Searches.

  /** Returns the least index that passes a test. Some later ones may be tested too. */
  public static OptionalInt findFirst(int from, int to, IntPredicate test) {
    return Searches.findFirst(from, to, test);
  }

  /** Returns the first element that passes a test. Some later ones may be tested too. */
  public static <T> Optional<T> findFirst(Collection<T> elements, Predicate<? super T> test) {
    return Searches.findFirst(elements, test);
  }

  /** Returns whether any index passes a test, and stops testing once one has. */
  public static boolean anyMatch(int from, int to, IntPredicate test) {
    return Searches.anyMatch(from, to, test);
  }

  /** Returns whether any element passes a test, and stops testing once one has. */
  public static <T extends @Nullable Object> boolean anyMatch(
      Collection<T> elements, Predicate<? super T> test) {
    return Searches.anyMatch(elements, test);
  }

  // Sorts.

  /**
   * Sorts in linear time, with a buffer as large as the array. Like every sort here, if it throws
   * the array still holds all its elements.
   */
  public static void sort(int[] array) {
    Sorts.sort(array);
  }

  /** Like {@link #sort(int[])}, for longs. */
  public static void sort(long[] array) {
    Sorts.sort(array);
  }

  /**
   * Like {@link #sort(int[])}, in the order of {@link Double#compare}: -0.0 before 0.0, NaN last.
   */
  public static void sort(double[] array) {
    Sorts.sort(array);
  }

  /** Sorts stably. If the comparator throws, the array still holds all its elements. */
  public static <T extends @Nullable Object> void sort(T[] array, Comparator<? super T> order) {
    Sorts.sort(array, order);
  }

  /** Sorts stably. If the comparator throws, the list is unchanged. */
  public static <T extends @Nullable Object> void sort(List<T> list, Comparator<? super T> order) {
    Sorts.throughArray(list, array -> Sorts.sort(array, order));
  }

  /**
   * Sorts stably by a signed key, which is taken once from each element, in linear time. It needs
   * 24 bytes for each element beside the buffer.
   */
  public static <T extends @Nullable Object> void radixSort(
      T[] array, ToLongFunction<? super T> key) {
    Sorts.sortByKey(array, key);
  }

  /** Like {@link #radixSort(Object[], ToLongFunction)}, for a list. */
  public static <T extends @Nullable Object> void radixSort(
      List<T> list, ToLongFunction<? super T> key) {
    Sorts.throughArray(list, array -> Sorts.sortByKey(array, key));
  }
}
