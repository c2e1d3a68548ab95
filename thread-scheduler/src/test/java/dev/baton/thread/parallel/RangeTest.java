package dev.baton.thread.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.Scheduler;
import dev.baton.thread.Fixtures;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops over numbers visit what a {@code for} loop would, under every partitioner. */
class RangeTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final SplittableRandom random = new SplittableRandom(5);
  private final List<Partitioner> partitioners =
      List.of(
          Partitioner.automatic(),
          Partitioner.staticRanges(),
          Partitioner.fixedChunks(1),
          Partitioner.fixedChunks(37),
          Partitioner.affinity());

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void visitsEachIntOnce(int processors) {
    forEachCase(
        processors,
        (partitioner, count, step) -> {
          int span = count == 0 ? 0 : (count - 1) * step + 1 + random.nextInt(step);
          int from = pick(Integer.MIN_VALUE, -span / 2, Integer.MAX_VALUE - span);
          AtomicIntegerArray runs = new AtomicIntegerArray(count);
          Parallel.forRange(
              from,
              from + span,
              step,
              partitioner,
              index -> runs.addAndGet((index - from) / step, 1 + (index - from) % step));
          return runs;
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void visitsEachLongOnce(int processors) {
    forEachCase(
        processors,
        (partitioner, count, step) -> {
          long span = (long) count * step;
          long from = random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE - span;
          AtomicIntegerArray runs = new AtomicIntegerArray(count);
          Parallel.forLongRange(
              from,
              from + span,
              step,
              partitioner,
              index -> runs.incrementAndGet((int) ((index - from) / step)));
          return runs;
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void subrangesCoverTheRange(int processors) {
    forEachCase(
        processors,
        (partitioner, count, step) -> {
          int from = pick(Integer.MIN_VALUE, 0, Integer.MAX_VALUE - count);
          AtomicIntegerArray runs = new AtomicIntegerArray(count);
          Parallel.forSubranges(
              from,
              from + count,
              partitioner,
              (start, end) -> {
                assertThat(start).isLessThan(end);
                IntStream.range(start - from, end - from).forEach(runs::incrementAndGet);
              });
          return runs;
        });
  }

  @Test
  void rangesMayBeWiderThanTheirType() {
    Queue<Long> seen = new ConcurrentLinkedQueue<>();
    LongAdder covered = new LongAdder();
    Loops.run(
        fixtures.create(2),
        () -> {
          Parallel.forRange(
              Integer.MIN_VALUE,
              Integer.MAX_VALUE,
              Integer.MAX_VALUE,
              index -> seen.add((long) index));
          Parallel.forLongRange(Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, seen::add);
          Parallel.forSubranges(
              Integer.MIN_VALUE, Integer.MAX_VALUE, (from, to) -> covered.add((long) to - from));
          Parallel.forLongSubranges(
              0, 1L << 36, Partitioner.staticRanges(), (from, to) -> covered.add(to - from));
        });
    assertThat(seen)
        .containsExactlyInAnyOrder(
            (long) Integer.MIN_VALUE,
            -1L,
            Integer.MAX_VALUE - 1L,
            Long.MIN_VALUE,
            -1L,
            Long.MAX_VALUE - 1);
    assertThat(covered.sum()).isEqualTo((1L << 32) - 1 + (1L << 36));
  }

  @Test
  void aRangeThatEndsBeforeItStartsIsEmpty() {
    AtomicInteger runs = new AtomicInteger();
    Parallel.forRange(Integer.MAX_VALUE, Integer.MIN_VALUE, index -> runs.incrementAndGet());
    Parallel.forLongRange(Long.MAX_VALUE, Long.MIN_VALUE, index -> runs.incrementAndGet());
    assertThat(runs).hasValue(0);
  }

  @Test
  void badArgumentsAreNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Parallel.forRange(0, 0, 0, index -> {}))
        .withMessage("step is 0; allowed: 1 or more");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Partitioner.fixedChunks(0))
        .withMessage("size is 0; allowed: 1 or more");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Parallel.forLongRange(-1, Long.MAX_VALUE, index -> {}))
        .withMessageContaining("more than Long.MAX_VALUE iterations");
  }

  @Test
  void fixedChunksHaveExactlyTheirSize() {
    assertThat(subranges(3, 5, 40, Partitioner.fixedChunks(10)))
        .containsExactlyInAnyOrder("5-15", "15-25", "25-35", "35-40");
  }

  @Test
  void staticRangesAreOneForEachVirtualProcessor() {
    assertThat(subranges(3, 0, 100, Partitioner.staticRanges()))
        .containsExactlyInAnyOrder("0-34", "34-67", "67-100");
  }

  @Test
  void everyVirtualProcessorJoinsInWithoutAnyoneBlocking() {
    Scheduler scheduler = fixtures.create(3);
    for (Partitioner partitioner :
        List.of(Partitioner.automatic(), Partitioner.staticRanges(), Partitioner.affinity())) {
      CountDownLatch arrivals = new CountDownLatch(3);
      Loops.run(
          scheduler,
          () ->
              Parallel.forRange(
                  0,
                  3,
                  partitioner,
                  index -> {
                    arrivals.countDown();
                    Fixtures.computeUntil(() -> arrivals.getCount() == 0);
                  }));
      assertThat(arrivals.getCount()).isZero();
    }
  }

  private Queue<String> subranges(int processors, int from, int to, Partitioner partitioner) {
    Queue<String> seen = new ConcurrentLinkedQueue<>();
    Loops.run(
        fixtures.create(processors),
        () ->
            Parallel.forSubranges(
                from,
                to,
                partitioner,
                (start, end) -> {
                  Fixtures.computeFor(2_000_000);
                  seen.add(start + "-" + end);
                }));
    return seen;
  }

  private interface Case {
    AtomicIntegerArray run(Partitioner partitioner, int count, int step);
  }

  private void forEachCase(int processors, Case loop) {
    try (Scheduler.Attachment attached = fixtures.create(processors).attach()) {
      for (int round = 0; round < 150; round++) {
        Partitioner partitioner = partitioners.get(round % partitioners.size());
        int count = Loops.anySize(random, 20_000);
        AtomicIntegerArray runs = loop.run(partitioner, count, pick(1, 2, 1_000));
        assertThat(Loops.notOnce(IntStream.range(0, count).map(runs::get).toArray()))
            .as("%s over %d", partitioner, count)
            .isEmpty();
      }
    }
  }

  private int pick(int... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
