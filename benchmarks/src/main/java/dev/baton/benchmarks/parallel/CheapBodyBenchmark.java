package dev.baton.benchmarks.parallel;

import dev.baton.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Bodies of a nanosecond or so, which leave nothing to hide a loop's own cost. */
public class CheapBodyBenchmark extends AlgorithmBenchmark {
  private static final int OTHERS_SIZE = 500;

  @Param({"100", "10000", "10000000"})
  public int size;

  /** Whether five other lambdas have been through the same call first, as in a real program. */
  @Param({"false", "true"})
  public boolean shared;

  private int[] in = {};
  private int[] out = {};
  private List<Integer> list = List.of();

  @Setup
  public void prepare(BenchmarkParams run) {
    in = new SplittableRandom(1).ints(size, 0, 64).toArray();
    out = new int[size];
    if (run.getBenchmark().contains(".map")) {
      list = Arrays.stream(in).boxed().collect(Collectors.toCollection(ArrayList::new));
    }
    int[] ints = new int[OTHERS_SIZE];
    List<Integer> boxed = new ArrayList<>(Arrays.stream(ints).boxed().toList());
    for (int round = 0; shared && round < 500; round++) {
      if (run.getBenchmark().endsWith("Baton")) {
        runOthersOnBaton(ints, boxed);
      } else {
        runOthersOnStreams(ints, boxed);
      }
    }
  }

  @Benchmark
  public void forRangeBaton() {
    int[] source = in;
    int[] target = out;
    Parallel.forRange(0, size, index -> target[index] = 3 * source[index] + 1);
  }

  @Benchmark
  public void forRangeStreams() {
    int[] source = in;
    int[] target = out;
    indexes(size).forEach(index -> target[index] = 3 * source[index] + 1);
  }

  @Benchmark
  public List<Integer> mapBaton() {
    return Parallel.map(list, number -> number + 1);
  }

  @Benchmark
  public List<Integer> mapStreams() {
    return list.parallelStream().map(number -> number + 1).toList();
  }

  @Benchmark
  public long reduceBaton() {
    int[] source = in;
    return Parallel.reduceLong(0, size, 0, index -> 3L * source[index], Long::sum);
  }

  @Benchmark
  public long reduceStreams() {
    return Arrays.stream(in).parallel().mapToLong(value -> 3L * value).reduce(0, Long::sum);
  }

  private static IntStream indexes(int count) {
    return IntStream.range(0, count).parallel();
  }

  private static void runOthersOnBaton(int[] ints, List<Integer> boxed) {
    Parallel.forRange(0, ints.length, index -> ints[index] = index + 1);
    Parallel.forRange(0, ints.length, index -> ints[index] = index - 2);
    Parallel.forRange(0, ints.length, index -> ints[index] = index * 3);
    Parallel.forRange(0, ints.length, index -> ints[index] = index ^ 4);
    Parallel.forRange(0, ints.length, index -> ints[index] = index | 5);
    Parallel.map(boxed, number -> number + 1);
    Parallel.map(boxed, number -> number - 2);
    Parallel.map(boxed, number -> number * 3);
    Parallel.map(boxed, number -> number ^ 4);
    Parallel.map(boxed, number -> number | 5);
    Parallel.reduceLong(0, ints.length, 0, index -> ints[index] + 1L, Long::max);
    Parallel.reduceLong(0, ints.length, 0, index -> ints[index] - 2L, Long::min);
    Parallel.reduceLong(0, ints.length, 0, index -> ints[index] * 3L, (a, b) -> a ^ b);
    Parallel.reduceLong(0, ints.length, 0, index -> ints[index] ^ 4L, (a, b) -> a | b);
    Parallel.reduceLong(0, ints.length, 0, index -> ints[index] | 5L, (a, b) -> a & b);
  }

  @SuppressWarnings("ReturnValueIgnored")
  private static void runOthersOnStreams(int[] ints, List<Integer> boxed) {
    indexes(ints.length).forEach(index -> ints[index] = index + 1);
    indexes(ints.length).forEach(index -> ints[index] = index - 2);
    indexes(ints.length).forEach(index -> ints[index] = index * 3);
    indexes(ints.length).forEach(index -> ints[index] = index ^ 4);
    indexes(ints.length).forEach(index -> ints[index] = index | 5);
    boxed.parallelStream().map(number -> number + 1).toList();
    boxed.parallelStream().map(number -> number - 2).toList();
    boxed.parallelStream().map(number -> number * 3).toList();
    boxed.parallelStream().map(number -> number ^ 4).toList();
    boxed.parallelStream().map(number -> number | 5).toList();
    Arrays.stream(ints).parallel().mapToLong(value -> value + 1L).reduce(0, Long::max);
    Arrays.stream(ints).parallel().mapToLong(value -> value - 2L).reduce(0, Long::min);
    Arrays.stream(ints).parallel().mapToLong(value -> value * 3L).reduce(0, (a, b) -> a ^ b);
    Arrays.stream(ints).parallel().mapToLong(value -> value ^ 4L).reduce(0, (a, b) -> a | b);
    Arrays.stream(ints).parallel().mapToLong(value -> value | 5L).reduce(0, (a, b) -> a & b);
  }
}
