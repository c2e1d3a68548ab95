package dev.baton.thread.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Context;
import dev.baton.IntAction;
import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.Scheduler;
import dev.baton.thread.Fixtures;
import dev.baton.thread.Gauge;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How many of a loop's iterations are under way while they block. */
class LoopWidthTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final Gauge inFlight = new Gauge();

  /** Each way of looping over so many elements. */
  enum Shape {
    RANGE,
    ARRAY,
    LIST,
    SET,
    LINKED_LIST,
    ITERABLE,
    MAP;

    // The collections are those that a loop cannot index.
    @SuppressWarnings({"JdkObsolete", "UnnecessaryMethodReference"})
    void run(int count, Partitioner partitioner, IntAction body) {
      List<Integer> list = IntStream.range(0, count).boxed().toList();
      switch (this) {
        case RANGE -> Parallel.forRange(0, count, partitioner, body);
        case ARRAY -> Parallel.forEach(list.toArray(Integer[]::new), partitioner, body::run);
        case LIST -> Parallel.forEach(list, partitioner, body::run);
        case SET -> Parallel.forEach(new HashSet<>(list), partitioner, body::run);
        case LINKED_LIST -> Parallel.forEach(new LinkedList<>(list), partitioner, body::run);
        case ITERABLE -> Parallel.<Integer>forEach(list::iterator, partitioner, body::run);
        case MAP ->
            assertThat(
                    Parallel.map(
                        list,
                        partitioner,
                        index -> {
                          body.run(index);
                          return index;
                        }))
                .isEqualTo(list);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void byDefaultNoMoreAreUnderWayThanThereAreCores(Shape shape) {
    int[] runs = new int[20_000];
    Loops.run(
        fixtures.create(3),
        () ->
            shape.run(
                runs.length,
                Partitioner.automatic(),
                index ->
                    inFlight.during(
                        () -> {
                          if (index % 400 == 0) {
                            Context.sleep(Duration.ofMillis(1));
                            Thread.sleep(2);
                          }
                          runs[index]++;
                        })));
    assertThat(inFlight.peak()).isBetween(2, 3);
    assertThat(Loops.notOnce(runs)).isEmpty();
  }

  /** Each iteration of the first twelve waits for all the others. */
  @ParameterizedTest
  @EnumSource
  void aRequestedWidthIsReachedAndNotPassed(Shape shape) {
    CountDownLatch arrivals = new CountDownLatch(12);
    int[] runs = new int[100];
    Loops.run(
        fixtures.create(1),
        () ->
            shape.run(
                runs.length,
                Partitioner.concurrently(12),
                index ->
                    inFlight.during(
                        () -> {
                          arrivals.countDown();
                          arrivals.await();
                          Thread.sleep(1);
                          runs[index]++;
                        })));
    assertThat(inFlight.peak()).isEqualTo(12);
    assertThat(Loops.notOnce(runs)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aWidthMayBeLessThanTheCores(Shape shape) {
    Loops.run(
        fixtures.create(4),
        () ->
            shape.run(
                20, Partitioner.concurrently(1), index -> inFlight.during(() -> Thread.sleep(1))));
    assertThat(inFlight.peak()).isEqualTo(1);
  }

  @Test
  void theCoreOfABlockedIterationGoesToOtherWork() throws Exception {
    Scheduler scheduler = fixtures.create(2);
    CountDownLatch blocked = new CountDownLatch(2);
    CountDownLatch release = new CountDownLatch(1);
    Future<?> loop =
        scheduler.submit(
            () ->
                Parallel.forRange(
                    0,
                    10,
                    index -> {
                      blocked.countDown();
                      release.await();
                    }));
    blocked.await();
    scheduler.execute(release::countDown);
    assertThat(loop.get()).isNull();
  }

  @Test
  void aWidthIsAtLeastOne() {
    assertThatThrownBy(() -> Partitioner.concurrently(0))
        .hasMessage("width is 0; allowed: 1 or more");
  }

  @Test
  void anIterableOfUnknownLengthCannotBeCutIntoRanges() {
    assertThatThrownBy(() -> Shape.ITERABLE.run(1, Partitioner.staticRanges(), index -> {}))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("no length");
  }
}
