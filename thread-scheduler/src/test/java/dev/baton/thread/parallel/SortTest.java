package dev.baton.thread.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.thread.Fixtures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@SuppressWarnings("JdkObsolete") // A list without random access, on purpose.
class SortTest {
  private static final Comparator<Item> BY_KEY = Comparator.comparingLong(Item::key);

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final SplittableRandom random = new SplittableRandom(11);

  private record Item(long key, int position) {}

  enum Shape {
    RANDOM,
    SORTED,
    REVERSED,
    REVERSED_WITH_TIES,
    ORGAN_PIPE,
    SAWTOOTH,
    SORTED_THEN_RANDOM,
    FEW_DISTINCT,
    EXTREMES,
    EVERY_MAGNITUDE,
    DISTANT_CLUSTERS;

    long value(int index, int size, SplittableRandom random) {
      return switch (this) {
        case RANDOM -> random.nextLong();
        case SORTED -> index;
        case REVERSED -> -index;
        case REVERSED_WITH_TIES -> -index / 3;
        case ORGAN_PIPE -> Math.min(index, size - index);
        case SAWTOOTH -> index % (size / 5 + 1);
        case SORTED_THEN_RANDOM -> index < size * 0.9 ? index : random.nextInt(size);
        case FEW_DISTINCT -> random.nextInt(5) * 0x9E3779B97F4A7C15L;
        case EXTREMES -> Long.MAX_VALUE + random.nextInt(-2, 4);
        case EVERY_MAGNITUDE -> random.nextLong() >> random.nextInt(64);
        case DISTANT_CLUSTERS -> ((long) random.nextInt(8) << 61) + random.nextInt(5_000);
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void numbersEndUpAsArraysSortLeavesThem(Shape shape) {
    forEachInput(
        shape,
        150_000,
        longs -> {
          int[] ints = Arrays.stream(longs).mapToInt(value -> (int) value).toArray();
          double[] doubles = Arrays.stream(longs).mapToDouble(Double::longBitsToDouble).toArray();
          int[] expectedInts = Arrays.stream(ints).sorted().toArray();
          long[] expectedLongs = Arrays.stream(longs).sorted().toArray();
          double[] expectedDoubles = doubles.clone();
          Arrays.sort(expectedDoubles);
          Parallel.sort(ints);
          Parallel.sort(longs);
          Parallel.sort(doubles);
          assertThat(Arrays.mismatch(ints, expectedInts)).isEqualTo(-1);
          assertThat(Arrays.mismatch(longs, expectedLongs)).isEqualTo(-1);
          assertThat(Arrays.mismatch(bits(doubles), bits(expectedDoubles))).isEqualTo(-1);
        });
  }

  @Test
  void zerosInfinitiesAndNaNsTakeTheirPlaces() {
    double[] special = {
      0.0,
      -0.0,
      Double.NaN,
      Double.longBitsToDouble(-1),
      Double.POSITIVE_INFINITY,
      Double.NEGATIVE_INFINITY,
      Double.MIN_VALUE,
      -Double.MIN_VALUE,
      1,
      -1
    };
    double[] doubles =
        random.ints(70_000, 0, special.length).mapToDouble(index -> special[index]).toArray();
    double[] expected = doubles.clone();
    Arrays.sort(expected);
    Loops.run(fixtures.create(2), () -> Parallel.sort(doubles));
    assertThat(Arrays.mismatch(bits(doubles), bits(expected))).isEqualTo(-1);
  }

  @ParameterizedTest
  @EnumSource
  void objectsAreSortedStably(Shape shape) {
    forEachInput(
        shape,
        70_000,
        keys -> {
          Item[] compared = items(keys);
          Item[] keyed = compared.clone();
          Item[] expected = compared.clone();
          Arrays.sort(expected, BY_KEY);
          Parallel.sort(compared, BY_KEY);
          Parallel.radixSort(keyed, Item::key);
          assertThat(Arrays.mismatch(compared, expected)).isEqualTo(-1);
          assertThat(Arrays.mismatch(keyed, expected)).isEqualTo(-1);
        });
  }

  @Test
  void listsOfAnyKindAreSorted() {
    List<Integer> shuffled = random.ints(5_000).boxed().toList();
    List<Integer> expected = shuffled.stream().sorted().toList();
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      for (List<Integer> list :
          List.of(
              new ArrayList<>(shuffled),
              new LinkedList<>(shuffled),
              new CopyOnWriteArrayList<>(shuffled))) {
        Parallel.sort(list, Comparator.naturalOrder());
        assertThat(list).isEqualTo(expected);
        Parallel.radixSort(list, number -> -(long) number);
        assertThat(list).hasSameSizeAs(expected).isSortedAccordingTo(Comparator.reverseOrder());
      }
    }
  }

  @Test
  void aComparatorThatThrowsLosesNoElement() {
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      for (int size : new int[] {500, 20_000}) {
        Item[] input = items(random.longs(size).toArray());
        AtomicLong comparisons = new AtomicLong();
        Parallel.sort(input.clone(), counted(comparisons, Long.MAX_VALUE));
        long needed = comparisons.get();
        for (int step = 1; step < 25; step++) {
          Item[] items = input.clone();
          Comparator<Item> failing = counted(new AtomicLong(), needed * step / 25);
          assertThatThrownBy(() -> Parallel.sort(items, failing))
              .isInstanceOf(ArithmeticException.class);
          assertHoldsEachOnce(items);
        }
      }
    }
  }

  @Test
  void anInconsistentComparatorLosesNoElement() {
    Item[] items = items(new long[40_000]);
    // Consistent among neighbours, so that the leaves pass and the merges meet the disorder.
    Comparator<Item> erratic =
        (left, right) ->
            left.position / 5_000 == right.position / 5_000
                ? Integer.compare(left.position * 0x9E3779B9, right.position * 0x9E3779B9)
                : ThreadLocalRandom.current().nextInt(-1, 2);
    Throwable refusal =
        catchThrowable(() -> Loops.run(fixtures.create(2), () -> Parallel.sort(items, erratic)));
    assertThat(refusal == null || refusal instanceof IllegalArgumentException)
        .as("%s", refusal)
        .isTrue();
    assertHoldsEachOnce(items);
  }

  @Test
  void aCancelledSortLosesNoElement() {
    long[] input = random.longs(200_000).toArray();
    long[] expected = Arrays.stream(input).sorted().toArray();
    try (Scheduler.Attachment attached = fixtures.create(2).attach()) {
      for (int round = 0; round < 20; round++) {
        long[] longs = input.clone();
        try (TaskGroup group = TaskGroup.open()) {
          group.run(() -> Parallel.sort(longs));
          group.cancelAfter(Duration.ofNanos(100_000L * round));
          group.awaitStatus();
        }
        Parallel.sort(longs);
        assertThat(Arrays.mismatch(longs, expected)).isEqualTo(-1);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void noShapeNeedsMoreThanLogLinearComparisons(Shape shape) {
    int size = 1 << 15;
    Item[] items = items(generate(shape, size));
    AtomicLong comparisons = new AtomicLong();
    Loops.run(fixtures.create(2), () -> Parallel.sort(items, counted(comparisons, Long.MAX_VALUE)));
    assertThat(comparisons.get()).isBetween(size - 1L, 17L * size);
  }

  private static Comparator<Item> counted(AtomicLong comparisons, long failAt) {
    return (left, right) -> {
      if (comparisons.incrementAndGet() == failAt) {
        throw new ArithmeticException();
      }
      return BY_KEY.compare(left, right);
    };
  }

  private static void assertHoldsEachOnce(Item[] items) {
    int[] held = new int[items.length];
    Arrays.stream(items).forEach(item -> held[item.position]++);
    assertThat(Loops.notOnce(held)).isEmpty();
  }

  private void forEachInput(Shape shape, int largest, Consumer<long[]> check) {
    try (Scheduler.Attachment attached = fixtures.create(3).attach()) {
      for (int size :
          new int[] {0, 1, 2, 33, 1_024, 4_096, random.nextInt(5_000, 40_000), largest}) {
        check.accept(generate(shape, size));
      }
    }
  }

  private long[] generate(Shape shape, int size) {
    return IntStream.range(0, size).mapToLong(index -> shape.value(index, size, random)).toArray();
  }

  private static Item[] items(long[] keys) {
    return IntStream.range(0, keys.length)
        .mapToObj(index -> new Item(keys[index], index))
        .toArray(Item[]::new);
  }

  private static long[] bits(double[] doubles) {
    return Arrays.stream(doubles).mapToLong(Double::doubleToRawLongBits).toArray();
  }
}
