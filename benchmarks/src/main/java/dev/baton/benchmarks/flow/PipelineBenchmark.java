package dev.baton.benchmarks.flow;

import dev.baton.Pipeline;
import dev.baton.benchmarks.Measured;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** An ordered parallel map from an iterator into a serial sink, whose checksum shows the order. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class PipelineBenchmark extends Measured {
  /** What a serial run takes in all. */
  private static final int TOTAL_MICROS = 100_000;

  /** About a microsecond on the machine of the published figures. */
  private static final int ROUNDS_PER_MICRO = 570;

  private static final int WINDOW = 256;

  /** How long one item takes. */
  @Param({"1", "100"})
  public int micros;

  private final ExecutorService pool = new ForkJoinPool();
  private List<Long> items;
  private long expected;

  private static final class Checksum {
    long value;

    void add(long item) {
      value = 31 * value + item;
    }
  }

  @Setup
  public void prepare() {
    items = LongStream.rangeClosed(1, TOTAL_MICROS / micros).boxed().toList();
    Checksum sum = new Checksum();
    items.forEach(item -> sum.add(work(item)));
    expected = sum.value;
  }

  @TearDown
  public void shutDown() {
    pool.shutdown();
    Schedulers.shutdownNow();
  }

  private Long work(Long item) {
    long state = item;
    for (int round = micros * ROUNDS_PER_MICRO; round > 0; round--) {
      state ^= state << 13;
      state ^= state >>> 7;
      state ^= state << 17;
    }
    return state;
  }

  private void check(Checksum sum) {
    if (sum.value != expected) {
      throw new AssertionError("Items were lost or out of order");
    }
  }

  @Benchmark
  public void serial() {
    Checksum sum = new Checksum();
    for (Long item : items) {
      sum.add(work(item));
    }
    check(sum);
  }

  @Benchmark
  public void baton() {
    Checksum sum = new Checksum();
    Pipeline.from(items).map(this::work).forEach(sum::add);
    check(sum);
  }

  @Benchmark
  public void futures() throws Exception {
    Checksum sum = new Checksum();
    Queue<Future<Long>> window = new ArrayDeque<>();
    for (Long item : items) {
      if (window.size() == WINDOW) {
        sum.add(window.remove().get());
      }
      window.add(pool.submit(() -> work(item)));
    }
    for (Future<Long> rest : window) {
      sum.add(rest.get());
    }
    check(sum);
  }

  /** Gatherers are newer than Java 17. */
  @Benchmark
  public void mapConcurrent() throws ReflectiveOperationException {
    Object gatherer =
        Class.forName("java.util.stream.Gatherers")
            .getMethod("mapConcurrent", int.class, Function.class)
            .invoke(null, WINDOW, (Function<Long, Long>) this::work);
    Stream<?> results =
        (Stream<?>)
            Stream.class
                .getMethod("gather", Class.forName("java.util.stream.Gatherer"))
                .invoke(items.stream(), gatherer);
    Checksum sum = new Checksum();
    results.forEachOrdered(result -> sum.add((Long) result));
    check(sum);
  }

  @Benchmark
  public void reactor() {
    Checksum sum = new Checksum();
    Flux.fromIterable(items)
        .flatMapSequential(
            item -> Mono.fromCallable(() -> work(item)).subscribeOn(Schedulers.parallel()), WINDOW)
        .doOnNext(sum::add)
        .blockLast();
    check(sum);
  }
}
