package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Channel;
import dev.baton.ChannelClosedException;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Pipeline;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Gauge;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PipelineTest extends EveryShape {
  /** Enough quick items for chunks to have grown. */
  private static final int MANY = 5_000;

  private static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  private static Stream<Integer> endless() {
    return Stream.iterate(0, number -> number + 1);
  }

  @Test
  void randomPipelinesAgreeWithStreams() {
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(31L * seed + processors);
      List<Integer> expected = upTo(random.nextInt(600));
      Pipeline<Integer> pipeline = Pipeline.from(expected);
      for (int stage = random.nextInt(5); stage > 0; stage--) {
        int width = random.nextInt(3); // Zero stands for none.
        Function<Integer, Stream<Integer>> copies =
            item -> IntStream.range(item, item + (item % 97 == 0 ? 50 : item % 3)).boxed();
        switch (random.nextInt(4)) {
          case 0 -> {
            pipeline = width == 0 ? pipeline.map(n -> n + 7) : pipeline.map(width, n -> n + 7);
            expected = expected.stream().map(n -> n + 7).toList();
          }
          case 1 -> {
            pipeline =
                width == 0
                    ? pipeline.filter(n -> n % 5 > 1)
                    : pipeline.filter(width, n -> n % 5 > 1);
            expected = expected.stream().filter(n -> n % 5 > 1).toList();
          }
          case 2 -> {
            pipeline =
                width == 0
                    ? pipeline.flatMap(copies::apply)
                    : pipeline.flatMap(width, copies::apply);
            expected = expected.stream().flatMap(copies).toList();
          }
          default -> pipeline = pipeline.batch(1 + random.nextInt(9)).flatMap(List::stream);
        }
      }
      assertThat(scheduler.invoke(pipeline::toList)).as("seed %s", seed).isEqualTo(expected);
      assertThat(scheduler.invoke(pipeline.unordered()::toList).stream().sorted().toList())
          .as("seed %s, unordered", seed)
          .isEqualTo(expected.stream().sorted().toList());
    }
  }

  @Test
  void takesNullsAndAnOutsideCaller() {
    try (Scheduler.Attachment attached = scheduler.attach()) {
      assertThat(Pipeline.from(Arrays.asList("a", null)).map(item -> item).toList())
          .containsExactly("a", null);
      assertThat(Pipeline.from(Stream.of("a", "b").parallel()).collect(Collectors.joining()))
          .isEqualTo("ab");
      assertThat(Pipeline.from(List.of()).batch(3).toList()).isEmpty();
    }
    assertThatIllegalArgumentException().isThrownBy(() -> Pipeline.from(upTo(1)).map(0, n -> n));
    assertThatIllegalArgumentException().isThrownBy(() -> Pipeline.from(upTo(1)).batch(0));
  }

  @Test
  void aSerialStageSeesItsItemsInOrderAndBatchesAreFull() {
    int[] next = new int[1];
    List<List<Boolean>> batches =
        scheduler.invoke(
            Pipeline.from(upTo(MANY + 1)).map(n -> n).map(1, n -> n == next[0]++).batch(100)
                ::toList);
    assertThat(batches.stream().flatMap(List::stream)).containsOnly(true);
    assertThat(batches.subList(0, MANY / 100)).allMatch(batch -> batch.size() == 100);
    assertThat(batches.get(MANY / 100)).hasSize(1);
  }

  @Test
  void aWidthIsReachedAndNotPassed() {
    Gauge inFlight = new Gauge();
    CountDownLatch arrivals = new CountDownLatch(12);
    Pipeline<Integer> pipeline =
        Pipeline.from(upTo(60))
            .map(
                12,
                item -> {
                  inFlight.during(
                      () -> {
                        arrivals.countDown();
                        arrivals.await();
                      });
                  return item;
                });
    assertThat(scheduler.invoke(pipeline::toList)).isEqualTo(upTo(60));
    assertThat(inFlight.peak()).isEqualTo(12);
  }

  @Test
  void unorderedItemsOvertakeASlowOne() {
    Event othersArrived = new Event();
    List<Integer> arrived = new ArrayList<>();
    Pipeline<Integer> pipeline =
        Pipeline.from(upTo(50))
            .unordered()
            .map(
                2,
                item -> {
                  if (item == 0) {
                    othersArrived.await();
                  }
                  return item;
                });
    scheduler.invoke(
        () -> {
          pipeline.forEach(
              item -> {
                arrived.add(item);
                if (arrived.size() == 49) {
                  othersArrived.set();
                }
              });
          return 0;
        });
    assertThat(arrived).hasSize(50).endsWith(0);
  }

  @Test
  void anEndlessSourceAndAnEndlessExpansionAreReadOnlyAFewItemsAhead() {
    AtomicInteger read = new AtomicInteger();
    IOException stop = new IOException("enough");
    AtomicInteger closed = new AtomicInteger();
    AtomicInteger opened = new AtomicInteger();
    Pipeline<Integer> pipeline =
        Pipeline.from(endless())
            .flatMap(
                item -> {
                  opened.incrementAndGet();
                  return endless()
                      .peek(n -> read.incrementAndGet())
                      .onClose(closed::incrementAndGet);
                });
    Future<?> run =
        start(
            () ->
                pipeline.forEach(
                    item -> {
                      Context.sleep(Duration.ofMillis(30));
                      throw stop;
                    }));
    assertThatThrownBy(run::get).rootCause().isSameAs(stop);
    // The stage holds a chunk for each of so many jobs, of one item as nothing has been taken yet.
    assertThat(read.get()).isBetween(1, 2 * (3 * processors + 4));
    assertThat(closed).hasValue(opened.get());
  }

  @Test
  void theTailOfABurstIsNotHeldBackByASourceThatBlocks() throws Exception {
    BlockingQueue<Integer> queue = new LinkedBlockingQueue<>(upTo(MANY));
    Stream<Integer> source = Stream.generate(() -> take(queue)).takeWhile(item -> item >= 0);
    AtomicInteger arrived = new AtomicInteger();
    Future<?> run =
        start(() -> Pipeline.from(source).map(n -> n).forEach(n -> arrived.incrementAndGet()));
    for (int more = 0; more < 3; more++) {
      int expected = MANY + more;
      eventually(() -> arrived.get() == expected);
      queue.add(more < 2 ? more : -1);
    }
    run.get();
  }

  private static int take(BlockingQueue<Integer> queue) {
    try {
      return queue.take();
    } catch (InterruptedException interrupt) {
      throw new CompletionException(interrupt);
    }
  }

  @Test
  void resultsAreNotHeldBackByALaterItemOfTheirChunk() throws Exception {
    AtomicInteger arrived = new AtomicInteger();
    Event earlierArrived = new Event();
    onWorker(
        () ->
            Pipeline.from(upTo(MANY + 10))
                .map(
                    item -> {
                      if (item == MANY) {
                        earlierArrived.await();
                      }
                      return item;
                    })
                .forEach(
                    item -> {
                      if (arrived.incrementAndGet() == MANY) {
                        earlierArrived.set();
                      }
                    }));
    assertThat(arrived).hasValue(MANY + 10);
  }

  @Test
  void aPartialBatchGoesOnAfterItsDelay() throws Exception {
    Channel<Integer> in = Channel.bounded(0);
    Channel<List<Integer>> out = Channel.bounded(0);
    Future<?> run = start(() -> Pipeline.from(in).batch(100, BRIEF).forEach(out::send));
    for (int item : upTo(2)) {
      in.send(item);
      assertThat(out.receive()).containsExactly(item);
    }
    in.close();
    run.get();
  }

  @Test
  void aFailureCancelsTheRestAndClosesTheSource() {
    AtomicBoolean closed = new AtomicBoolean();
    RuntimeException failure = new IllegalStateException("bad row");
    Pipeline<Integer> pipeline =
        Pipeline.from(endless().onClose(() -> closed.set(true)))
            .map(
                4,
                item -> {
                  if (item == 3) {
                    throw failure;
                  }
                  new Event().await();
                  return item;
                });
    assertThatThrownBy(() -> scheduler.invoke(pipeline::toList))
        .isSameAs(failure)
        .hasNoSuppressedExceptions();
    assertThat(closed).isTrue();
  }

  @Test
  void aFailurePassesThroughAChannelInBothDirections() throws Exception {
    RuntimeException failure = new IllegalStateException("broken");
    Channel<Integer> failed = Channel.bounded(1);
    failed.close(failure);
    assertThatThrownBy(() -> scheduler.invoke(Pipeline.from(failed)::toList)).isSameAs(failure);

    Channel<Integer> source = Channel.bounded(1);
    source.send(0);
    assertThatThrownBy(() -> scheduler.invoke(Pipeline.from(source).map(n -> 1 / n)::toList))
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> source.send(1))
        .isInstanceOf(ChannelClosedException.class)
        .hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void anInterruptOfTheCallerCancelsIt() {
    CountDownLatch running = new CountDownLatch(1);
    AtomicBoolean flagKept = new AtomicBoolean();
    Sleeper caller =
        new Sleeper(
            () -> {
              try (Scheduler.Attachment attached = scheduler.attach()) {
                Pipeline.from(endless()).forEach(item -> running.countDown());
              } finally {
                flagKept.set(Thread.interrupted());
              }
            });
    new Thread(caller::run).start();
    computeUntil(() -> running.getCount() == 0);
    caller.interrupt();
    assertThat(caller.ending()).isInstanceOf(CancellationException.class);
    assertThat(flagKept).isTrue();
  }

  @Test
  void oneContextIsEnough() {
    Scheduler narrow = fixtures.create(1, SchedulerPolicy.builder().maxContexts(1));
    Pipeline<Integer> pipeline =
        Pipeline.from(upTo(500)).map(3, n -> n).batch(7).flatMap(List::stream);
    assertThat(narrow.invoke(pipeline::toList)).isEqualTo(upTo(500));
  }
}
