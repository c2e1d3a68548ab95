package dev.baton.benchmarks.parallel;

import dev.baton.Parallel;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Sorts beside the JDK's. With one worker in the common pool {@code Arrays.parallelSort} is just
 * {@code Arrays.sort}, so here the pool has two.
 */
@Fork(
    value = 3,
    jvmArgsAppend = {
      "--enable-native-access=ALL-UNNAMED",
      "-Djava.util.concurrent.ForkJoinPool.common.parallelism=2"
    })
public class SortBenchmark extends AlgorithmBenchmark {
  private static final Comparator<Long> ORDER = Comparator.naturalOrder();

  public enum Shape {
    RANDOM,
    SORTED,
    REVERSED,
    FEW_DISTINCT,
    ORGAN_PIPE
  }

  public enum Type {
    INTS,
    LONGS,
    DOUBLES,
    OBJECTS
  }

  @Param public Type type = Type.INTS;
  @Param public Shape shape = Shape.RANDOM;

  @Param({"10000", "10000000"})
  public int size;

  private List<Object> inputs = List.of();
  private int turn;
  private Object array = new int[0];

  @Setup
  public void prepare() {
    // A real program sorts several types, and the compiler must not be left to assume only one.
    for (int round = 0; round < 30; round++) {
      for (Type other : Type.values()) {
        array = generate(other, Shape.values()[round % Shape.values().length], 10_000, round);
        baton();
      }
    }
    // The processor would learn the branches of one short input by heart.
    inputs =
        IntStream.rangeClosed(0, 200_000 / size)
            .mapToObj(seed -> generate(type, shape, size, seed))
            .toList();
    array = Array.newInstance(inputs.get(0).getClass().getComponentType(), size);
  }

  @Setup(Level.Invocation)
  public void restore() {
    turn = (turn + 1) % inputs.size();
    System.arraycopy(inputs.get(turn), 0, array, 0, size);
  }

  @Benchmark
  public void baton() {
    if (array instanceof int[] ints) {
      Parallel.sort(ints);
    } else if (array instanceof long[] longs) {
      Parallel.sort(longs);
    } else if (array instanceof double[] doubles) {
      Parallel.sort(doubles);
    } else {
      Parallel.sort((Long[]) array, ORDER);
    }
  }

  @Benchmark
  public void parallelSort() {
    if (array instanceof int[] ints) {
      Arrays.parallelSort(ints);
    } else if (array instanceof long[] longs) {
      Arrays.parallelSort(longs);
    } else if (array instanceof double[] doubles) {
      Arrays.parallelSort(doubles);
    } else {
      Arrays.parallelSort((Long[]) array, ORDER);
    }
  }

  private static Object generate(Type type, Shape shape, int size, int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    long[] few = random.longs(16).toArray();
    LongStream values =
        IntStream.range(0, size)
            .mapToLong(
                index ->
                    switch (shape) {
                      case RANDOM -> random.nextLong();
                      case SORTED -> index;
                      case REVERSED -> size - index;
                      case FEW_DISTINCT -> few[random.nextInt(few.length)];
                      case ORGAN_PIPE -> Math.min(index, size - index);
                    });
    return switch (type) {
      case INTS -> values.mapToInt(value -> (int) value).toArray();
      case LONGS -> values.toArray();
      case DOUBLES -> values.asDoubleStream().toArray();
      case OBJECTS -> values.boxed().toArray(Long[]::new);
    };
  }
}
