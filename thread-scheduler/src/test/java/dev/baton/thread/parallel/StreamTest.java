package dev.baton.thread.parallel;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.thread.ChildJvm;
import dev.baton.thread.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JDK streams, and collections without indexes, through their spliterators. */
class StreamTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();
  @TempDir Path folder;

  private final Scheduler scheduler = fixtures.create(3);

  private static Stream<Integer> unknownSize(int count) {
    return Stream.iterate(0, number -> number < count, number -> number + 1);
  }

  private Map<String, Supplier<Stream<Integer>>> sources(int count) throws IOException {
    List<Integer> list = IntStream.range(0, count).boxed().toList();
    Path file = Files.write(folder.resolve("lines"), list.stream().map(String::valueOf).toList());
    return Map.of(
        "list",
        list::stream,
        "hash set",
        new HashSet<>(list)::stream,
        "linked set",
        new LinkedHashSet<>(list)::parallelStream,
        "tree",
        new TreeSet<>(list)::stream,
        "iterator",
        () -> unknownSize(count),
        "two iterators",
        () -> Stream.concat(unknownSize(count), unknownSize(count)),
        "short and long",
        () -> Stream.concat(Stream.of(1), list.stream()),
        "file",
        () -> lines(file).map(Integer::valueOf));
  }

  @SuppressWarnings("StreamResourceLeak") // The test closes it.
  private static Stream<String> lines(Path file) {
    try {
      return Files.lines(file);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5, 1_024, 12_345})
  void everySourceGivesWhatASerialStreamDoesAndOnBaton(int count) throws IOException {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    for (Map.Entry<String, Supplier<Stream<Integer>>> source : sources(count).entrySet()) {
      Supplier<Stream<Integer>> steps =
          () ->
              source
                  .getValue()
                  .get()
                  .peek(number -> threads.add(Thread.currentThread()))
                  .filter(number -> number % 3 != 1)
                  .flatMap(number -> Stream.of(number, -number));
      try (Scheduler.Attachment attached = scheduler.attach();
          Stream<Integer> serial = steps.get().sequential();
          Stream<Integer> collected = steps.get();
          Stream<Integer> reduced = steps.get();
          Stream<Integer> visited = steps.get()) {
        List<Integer> expected = serial.toList();
        assertThat(Parallel.collect(collected, toList())).as(source.getKey()).isEqualTo(expected);
        assertThat(Parallel.reduce(reduced, 7, (earlier, later) -> later))
            .isEqualTo(expected.isEmpty() ? 7 : expected.get(expected.size() - 1));
        LongAdder visits = new LongAdder();
        Parallel.forEach(visited, number -> visits.increment());
        assertThat(visits.sum()).isEqualTo(expected.size());
      }
    }
    assertThat(threads).noneMatch(ForkJoinWorkerThread.class::isInstance);
  }

  @Test
  void statefulStepsKeepTheirMeaningAndTheIdentityCountsOnce() {
    Stream<Integer> stream = unknownSize(5_000).map(n -> n % 100).distinct().sorted().skip(90);
    assertThat(scheduler.invoke(() -> Parallel.reduce(stream.limit(3), 1_000, Integer::sum)))
        .isEqualTo(1_000 + 90 + 91 + 92);
  }

  @Test
  void aSetIsCollectedInItsOwnOrder() {
    Set<Integer> set = new HashSet<>(unknownSize(5_000).map(n -> n * 7_919).toList());
    assertThat(scheduler.invoke(() -> Parallel.collect(set, toList()))).isEqualTo(List.copyOf(set));
  }

  @Test
  void aFewCostlyElementsOfAnIteratorAreShared() {
    CountDownLatch arrivals = new CountDownLatch(2);
    Loops.run(
        scheduler,
        () ->
            Parallel.forEach(
                unknownSize(12),
                number -> {
                  arrivals.countDown();
                  arrivals.await();
                }));
    assertThat(arrivals.getCount()).isZero();
  }

  @Test
  void aSetWhoseSpliteratorDoesNotSplitIsShared() {
    Set<Integer> view = new TreeSet<>(unknownSize(400).toList()).headSet(300);
    CountDownLatch arrivals = new CountDownLatch(2);
    Loops.run(
        scheduler,
        () ->
            Parallel.forEach(
                view,
                number -> {
                  arrivals.countDown();
                  arrivals.await();
                }));
    assertThat(arrivals.getCount()).isZero();
  }

  @Test
  void aFailureACancellationOrAnInterruptStopsAnEndlessStream() {
    try (Scheduler.Attachment attached = scheduler.attach()) {
      IOException failure = new IOException();
      assertThatThrownBy(
              () ->
                  Parallel.forEach(
                      Stream.iterate(0, number -> number + 1),
                      number -> {
                        if (number == 3_000) {
                          throw failure;
                        }
                      }))
          .isInstanceOf(CompletionException.class)
          .cause()
          .isSameAs(failure);

      try (TaskGroup group = TaskGroup.open()) {
        group.run(() -> Parallel.forEach(Stream.generate(() -> 1), one -> group.cancel()));
        assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
      }

      Thread caller = Thread.currentThread();
      AtomicInteger seen = new AtomicInteger();
      assertThatThrownBy(
              () ->
                  Parallel.forEach(
                      Stream.generate(seen::incrementAndGet),
                      number -> {
                        if (number == 100) {
                          caller.interrupt();
                        }
                      }))
          .isInstanceOf(CancellationException.class);
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void anIteratorFarLargerThanTheHeapGoesThrough() throws Exception {
    assertThat(ChildJvm.run(LongSource.class, "4000000", "-Xmx24m", "-XX:+UseSerialGC"))
        .endsWith("{200=4000000}");
  }

  /** The JDK's own batches of this source would grow to 20 MB each. */
  static final class LongSource {
    public static void main(String[] args) {
      Stream<byte[]> rows = unknownSize(Integer.parseInt(args[0])).map(number -> new byte[200]);
      Spliterator<byte[]> source = Spliterators.spliteratorUnknownSize(rows.iterator(), 0);
      System.out.println(
          Parallel.collect(
              StreamSupport.stream(source, false), groupingBy(row -> row.length, counting())));
    }
  }
}
