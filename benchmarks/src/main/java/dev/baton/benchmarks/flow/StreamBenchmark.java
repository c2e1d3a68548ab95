package dev.baton.benchmarks.flow;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.baton.Parallel;
import dev.baton.benchmarks.Measured;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collector;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One stream of filter, map and groupingBy, on Baton and on the common pool. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 2, time = 400, timeUnit = TimeUnit.MILLISECONDS)
public class StreamBenchmark extends Measured {
  /** Where the words come from. */
  public enum Source {
    LIST,
    HASH_MAP,
    FILE
  }

  private static final Collector<String, ?, Map<String, Long>> COUNTS =
      groupingBy(prefix -> prefix, counting());

  @Param public Source source;

  @Param({"1000", "300000"})
  public int size;

  private final Map<String, Integer> map = new HashMap<>();
  private List<String> list;
  private Path file;

  @Setup
  public void prepare() throws IOException {
    list = new Random(1).longs(size).mapToObj(Long::toHexString).toList();
    list.forEach(word -> map.put(word, word.length()));
    file = Files.write(Files.createTempFile("words", ".txt"), list);
    if (!baton().equals(parallelStream())) {
      throw new AssertionError("The results differ");
    }
  }

  @TearDown
  public void deleteFile() throws IOException {
    Files.delete(file);
  }

  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  private Stream<String> prefixes() throws IOException {
    Stream<String> words =
        switch (source) {
          case LIST -> list.stream();
          case HASH_MAP -> map.entrySet().stream().map(Map.Entry::getKey);
          case FILE -> Files.lines(file);
        };
    return words.filter(word -> word.charAt(3) != '0').map(word -> word.substring(0, 2));
  }

  @Benchmark
  public Map<String, Long> baton() throws IOException {
    try (Stream<String> prefixes = prefixes()) {
      return Parallel.collect(prefixes, COUNTS);
    }
  }

  @Benchmark
  public Map<String, Long> parallelStream() throws IOException {
    try (Stream<String> prefixes = prefixes()) {
      return prefixes.parallel().collect(COUNTS);
    }
  }
}
