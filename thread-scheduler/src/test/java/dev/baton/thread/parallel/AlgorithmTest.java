package dev.baton.thread.parallel;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.thread.Fixtures;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigInteger;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each algorithm gives what its serial equivalent gives. */
@SuppressWarnings({
  "JdkObsolete",
  "StreamToIterable",
  "NarrowCalculation",
  "UnnecessaryMethodReference"
}) // Awkward inputs, on purpose.
class AlgorithmTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final SplittableRandom random = new SplittableRandom(7);

  /** Composes the maps x -> ax + b held in the halves of a long: associative, not commutative. */
  private static long compose(long first, long second) {
    int scale = (int) (second >> 32);
    int offset = (int) first * scale + (int) second;
    return (long) ((int) (first >> 32) * scale) << 32 | Integer.toUnsignedLong(offset);
  }

  /** With an odd scale, so that no product forgets its factors. */
  private static long affine(int index) {
    return index * 0x9E3779B97F4A7C15L | 1L << 32;
  }

  @Test
  void forEachVisitsEachElementOnce() {
    forEachSize(
        size -> {
          AtomicIntegerArray runs = new AtomicIntegerArray(size);
          Parallel.forEach(numbers(size), runs::incrementAndGet);
          Parallel.forEach(
              numbers(size).toArray(Integer[]::new), index -> runs.addAndGet(index, 2));
          Parallel.forEach(numbers(size)::iterator, (Integer index) -> runs.addAndGet(index, 4));
          assertThat(IntStream.range(0, size).allMatch(index -> runs.get(index) == 7)).isTrue();
        });
  }

  @Test
  void anIterableIsReadOnlyAsItIsUsed() {
    AtomicInteger held = new AtomicInteger();
    AtomicInteger mostHeld = new AtomicInteger();
    LongAdder sum = new LongAdder();
    Iterable<Integer> source =
        Stream.iterate(0, index -> index < 300_000, index -> index + 1)
                .peek(index -> mostHeld.accumulateAndGet(held.incrementAndGet(), Math::max))
            ::iterator;
    Scheduler scheduler = fixtures.create(2);
    Loops.run(
        scheduler,
        () ->
            Parallel.forEach(
                source,
                index -> {
                  sum.add(index);
                  held.decrementAndGet();
                }));
    assertThat(sum.sum()).isEqualTo(300_000L * 299_999 / 2);
    assertThat(mostHeld.get()).isLessThanOrEqualTo(1024 * scheduler.metrics().contexts());
  }

  @Test
  void mapKeepsOrderAndNulls() {
    forEachSize(
        size -> {
          Collection<Integer> numbers = numbers(size);
          assertThat(Parallel.map(numbers, AlgorithmTest::oddAsText))
              .isEqualTo(numbers.stream().map(AlgorithmTest::oddAsText).toList());
        });
  }

  @Test
  void aMapKeepsOrderAcrossThePagesOfItsResult() {
    List<Integer> numbers = List.copyOf(numbers(300_000));
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      assertThat(Parallel.map(numbers, number -> number)).isEqualTo(numbers);
    }
  }

  @Test
  void aMapsResultIsAnOrdinaryUnmodifiableList() throws Exception {
    List<String> texts =
        fixtures.create(1).invoke(() -> Parallel.map(List.of(1, 2), AlgorithmTest::oddAsText));
    assertThat(texts).isUnmodifiable().isEqualTo(Arrays.asList("#1", null));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> texts.get(2));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(texts);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(texts);
  }

  private static String oddAsText(int number) {
    return number % 2 == 0 ? null : "#" + number;
  }

  @Test
  void reduceKeepsOrder() {
    forEachSize(
        size -> {
          int from = random.nextBoolean() ? Integer.MAX_VALUE - size : -size / 2;
          int to = from + size;
          long start = affine(3);
          long expected =
              IntStream.range(from, to)
                  .mapToLong(AlgorithmTest::affine)
                  .reduce(start, AlgorithmTest::compose);
          assertThat(
                  Parallel.reduceLong(
                      from, to, start, AlgorithmTest::affine, AlgorithmTest::compose))
              .isEqualTo(expected);
          assertThat(
                  Parallel.<Long>reduce(
                      from, to, start, AlgorithmTest::affine, AlgorithmTest::compose))
              .isEqualTo(expected);
          List<Long> values = IntStream.range(from, to).mapToObj(AlgorithmTest::affine).toList();
          assertThat(Parallel.<Long>reduce(values, start, AlgorithmTest::compose))
              .isEqualTo(expected);
          assertThat(Parallel.reduceInt(from, to, 0, index -> index, Integer::sum))
              .isEqualTo(IntStream.range(from, to).sum());
          assertThat(Parallel.reduceDouble(from, to, 0, index -> index, Double::sum))
              .isEqualTo((double) IntStream.range(from, to).asLongStream().sum());
        });
  }

  @Test
  void reduceCombinesCostlyPartialResultsInOrder() {
    List<String> words =
        IntStream.range(0, 30_000)
            .mapToObj(index -> BigInteger.valueOf(index).pow(9) + " ")
            .toList();
    assertThat(fixtures.create(3).invoke(() -> Parallel.reduce(words, "", String::concat)))
        .isEqualTo(String.join("", words));
  }

  @Test
  void floatingPointResultsHaveTheSameBitsHoweverTheLoopIsSplit() {
    List<Scheduler> schedulers =
        List.of(fixtures.create(1), fixtures.create(2), fixtures.create(7));
    for (int size : new int[] {20, 1_000, 50_000}) {
      double[] values =
          random.doubles(size).map(value -> Math.scalb(value - 0.5, random.nextInt(30))).toArray();
      Set<List<Double>> results = new HashSet<>();
      for (int round = 0; round < 12; round++) {
        // One value is slow, so that the others are split differently in each round.
        int slow = random.nextInt(size - 1);
        try (Scheduler.Attachment attached = schedulers.get(round % 3).attach()) {
          double primitive =
              Parallel.reduceDouble(
                  0,
                  size,
                  0,
                  index -> {
                    if (index == slow) {
                      LockSupport.parkNanos(2_000_000);
                    }
                    return values[index];
                  },
                  Double::sum);
          double boxed = Parallel.reduce(0, size, 0.0, index -> values[index], Double::sum);
          double[] totals = values.clone();
          Parallel.scan(totals, Double::sum);
          results.add(List.of(primitive, boxed, (double) Arrays.hashCode(totals)));
        }
      }
      assertThat(results).hasSize(1);
    }
  }

  @Test
  void collectKeepsOrder() {
    forEachSize(
        size -> {
          List<String> words = numbers(size).stream().map(String::valueOf).toList();
          assertThat(Parallel.collect(words, joining(",", "[", "]")))
              .isEqualTo("[" + String.join(",", words) + "]");
          assertThat(Parallel.collect(words, groupingBy(String::length, counting())))
              .isEqualTo(words.stream().collect(groupingBy(String::length, counting())));
        });
  }

  @Test
  void scanGivesRunningTotals() {
    forEachSize(
        size -> {
          long[] longs = IntStream.range(0, size).mapToLong(AlgorithmTest::affine).toArray();
          Long[] boxed = Arrays.stream(longs).boxed().toArray(Long[]::new);
          long[] expected = longs.clone();
          for (int index = 1; index < size; index++) {
            expected[index] = compose(expected[index - 1], expected[index]);
          }
          int[] ints = IntStream.range(0, size).map(index -> 1).toArray();
          double[] doubles = Arrays.stream(ints).asDoubleStream().toArray();
          Parallel.scan(longs, AlgorithmTest::compose);
          Parallel.scan(boxed, AlgorithmTest::compose);
          Parallel.scan(ints, Integer::sum);
          Parallel.scan(doubles, Double::sum);
          assertThat(longs).isEqualTo(expected);
          assertThat(Arrays.stream(boxed).mapToLong(value -> value).toArray()).isEqualTo(expected);
          assertThat(ints).isEqualTo(IntStream.rangeClosed(1, size).toArray());
          assertThat(doubles).isEqualTo(IntStream.rangeClosed(1, size).asDoubleStream().toArray());
        });
  }

  @Test
  void searchesFindWhatAStreamFinds() {
    forEachSize(
        size -> {
          int rarity = 1 + Loops.anySize(random, 100_000);
          IntPredicate test = index -> Long.remainderUnsigned(affine(index + 1) >>> 8, rarity) == 0;
          int from = Integer.MAX_VALUE - size;
          assertThat(Parallel.findFirst(from, Integer.MAX_VALUE, test))
              .isEqualTo(IntStream.range(from, Integer.MAX_VALUE).filter(test).findFirst());
          assertThat(Parallel.anyMatch(from, Integer.MAX_VALUE, test))
              .isEqualTo(IntStream.range(from, Integer.MAX_VALUE).anyMatch(test));
          Collection<Integer> numbers = numbers(size);
          assertThat(Parallel.findFirst(numbers, test::test))
              .isEqualTo(numbers.stream().filter(test::test).findFirst());
          assertThat(Parallel.anyMatch(numbers, test::test))
              .isEqualTo(numbers.stream().anyMatch(test::test));
        });
  }

  /** Testing the whole range would take half an hour. */
  @Test
  void searchesStopEarly() {
    IntPredicate test =
        index -> {
          Fixtures.computeFor(1_000);
          return index == 5_000;
        };
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      assertThat(Parallel.findFirst(0, Integer.MAX_VALUE, test)).hasValue(5_000);
      assertThat(Parallel.anyMatch(0, Integer.MAX_VALUE, test)).isTrue();
    }
  }

  @Test
  void searchesReadOnlyTheFirstPartOfACollectionWithoutRandomAccess() {
    Collection<Integer> endless =
        new AbstractCollection<>() {
          @Override
          public Iterator<Integer> iterator() {
            return IntStream.iterate(0, number -> number + 1)
                .peek(number -> assertThat(number).isLessThan(20_000))
                .iterator();
          }

          @Override
          public int size() {
            return Integer.MAX_VALUE;
          }
        };
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      assertThat(Parallel.findFirst(endless, number -> number >= 5_000)).hasValue(5_000);
      assertThat(Parallel.anyMatch(endless, number -> number == 5_000)).isTrue();
    }
  }

  private Collection<Integer> numbers(int size) {
    List<Integer> numbers = IntStream.range(0, size).boxed().toList();
    return switch (random.nextInt(3)) {
      case 0 -> new ArrayList<>(numbers);
      case 1 -> new LinkedList<>(numbers);
      default -> new TreeSet<>(numbers);
    };
  }

  private void forEachSize(IntConsumer check) {
    for (int processors : new int[] {1, 3}) {
      try (Scheduler.Attachment attached = fixtures.create(processors).attach()) {
        check.accept(0);
        for (int round = 0; round < 50; round++) {
          check.accept(Loops.anySize(random, 50_000));
        }
      }
    }
  }
}
