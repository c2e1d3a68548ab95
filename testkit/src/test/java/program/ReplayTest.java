package program;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Cadence;
import dev.baton.Cancellation;
import dev.baton.CancellationSource;
import dev.baton.Channel;
import dev.baton.Combinable;
import dev.baton.Context;
import dev.baton.Locks;
import dev.baton.MessageLoop;
import dev.baton.Parallel;
import dev.baton.PeriodicTask;
import dev.baton.Pipeline;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.testkit.TestScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A seed means one order of events, whatever has run before and wherever it runs. */
class ReplayTest {
  private static final int SEEDS = 24;

  private static List<String> eventsOf(long seed) {
    List<String> events = new ArrayList<>();
    TestScheduler.replay(
        seed,
        scheduler -> {
          Consumer<Object> log = event -> events.add(scheduler.ticker().read() + " " + event);
          Parallel.invoke(
              () -> loops(log),
              () -> futures(scheduler, log),
              () -> timers(scheduler, log),
              () -> locks(log),
              () -> limits(log),
              () -> cancellation(log),
              () -> channels(log));
          assertThat(scheduler.whyNotReplayable()).isEmpty();
        });
    return events;
  }

  private static void loops(Consumer<Object> log) {
    Combinable<StringBuilder> parts = new Combinable<>(StringBuilder::new);
    Parallel.forRange(0, 12, index -> parts.local().append(index));
    parts.forEach(log);
    Iterable<Integer> lazy = () -> IntStream.range(0, 8).iterator();
    Parallel.forEach(lazy, element -> log.accept("element " + element));
    Parallel.reduce(
        0,
        8,
        "",
        Integer::toString,
        (left, right) -> {
          log.accept(left + "+" + right);
          return left + right;
        });
  }

  private static void futures(TestScheduler scheduler, Consumer<Object> log) throws Exception {
    log.accept(scheduler.invokeAny(List.of(() -> "first", () -> "second")));
    log.accept(
        scheduler.await(
            CompletableFuture.supplyAsync(() -> "left", scheduler)
                .applyToEitherAsync(
                    CompletableFuture.supplyAsync(() -> "right", scheduler),
                    side -> side,
                    scheduler)));
    for (int section = 0; section < 20; section++) {
      Context.blocking(() -> log.accept("section"));
    }
  }

  private static void timers(Scheduler scheduler, Consumer<Object> log) throws Exception {
    MessageLoop loop = scheduler.createLoop("loop");
    PeriodicTask ticks =
        scheduler.repeat(Cadence.every(Duration.ofSeconds(1)), () -> log.accept("tick"));
    Parallel.forRange(
        0,
        4,
        index -> {
          loop.postDelayed(() -> log.accept("message " + index), Duration.ofSeconds(1));
          scheduler.schedule(() -> log.accept("timer " + index), 1, SECONDS).get();
        });
    Context.sleep(Duration.ofSeconds(2));
    ticks.cancel(true);
  }

  private static void locks(Consumer<Object> log) {
    ReadWriteLock lock = Locks.newReadWriteLock();
    Parallel.forRange(
        0,
        6,
        index ->
            PlantedBug.locked(
                index % 2 == 0 ? lock.readLock() : lock.writeLock(),
                () -> {
                  Context.yieldNow();
                  log.accept("holder " + index);
                }));
  }

  private static void limits(Consumer<Object> log) throws Exception {
    Scheduler pool =
        Scheduler.create(SchedulerPolicy.builder().maxInFlight(2).maxQueued(4).build());
    for (int index = 0; index < 6; index++) {
      String name = "tenant " + index;
      pool.termination().thenRun(() -> log.accept(name + " has ended"));
      pool.createLoop(name).postDelayed(() -> log.accept(name), Duration.ofHours(1));
      Future<?> unused =
          pool.createGroup(name)
              .submit(
                  () -> {
                    log.accept(name);
                    Context.sleep(Duration.ofSeconds(1));
                    return null;
                  });
    }
    pool.shutdownNow()
        .forEach(
            task -> {
              if (!(task instanceof Future)) {
                task.run();
              }
            });
    pool.close();
  }

  private static void cancellation(Consumer<Object> log) {
    try (CancellationSource source = new CancellationSource();
        TaskGroup group = TaskGroup.open(source.token())) {
      source.cancelAfter(Duration.ofSeconds(1));
      for (int index = 0; index < 4; index++) {
        String name = "nested " + index;
        group.run(
            () ->
                Parallel.invoke(
                    () -> {},
                    () -> {
                      try {
                        Context.sleep(Duration.ofSeconds(1));
                        log.accept(name + " slept");
                      } finally {
                        log.accept(name);
                      }
                    }));
      }
      log.accept(group.awaitStatus());
    }
  }

  private static void channels(Consumer<Object> log) {
    Channel<Integer> channel = Channel.bounded(2);
    Parallel.invoke(
        () -> {
          Parallel.forRange(0, 8, channel::send);
          channel.close();
        },
        () ->
            Pipeline.from(channel)
                .map(
                    number -> {
                      log.accept("stage " + number);
                      return number;
                    })
                .forEach(log::accept));
  }

  @Test
  void aSeedRepeatsAndOthersDiffer() {
    List<List<String>> first = LongStream.range(0, SEEDS).mapToObj(ReplayTest::eventsOf).toList();
    assertThat(first).doesNotHaveDuplicates();
    // Several at once, so that threads, timings and the pool's state all differ.
    assertThat(LongStream.range(0, SEEDS).parallel().mapToObj(ReplayTest::eventsOf).toList())
        .isEqualTo(first);
  }

  /** The orders are part of no API, but must be the same on each JDK and machine that runs this. */
  @Test
  void aSeedMeansTheSameEverywhere() {
    List<String> orders = new ArrayList<>();
    TestScheduler.explore(
        6,
        scheduler -> {
          StringBuilder order = new StringBuilder();
          Lock lock = Locks.newLock();
          Parallel.forRange(
              0,
              4,
              index -> {
                order.append(index);
                PlantedBug.locked(
                    lock, () -> scheduler.submit(() -> order.append((char) ('a' + index))).get());
              });
          orders.add(order.toString());
        });
    assertThat(orders)
        .containsExactly("1b3d20ca", "2c31b0ad", "2c3d1b0a", "0321adcb", "213c0bda", "2c30d1ab");
  }

  @Test
  void aTaskIsNotPausedWhileItHoldsAMonitor() {
    TestScheduler.explore(
        200,
        scheduler -> {
          Map<String, Future<Integer>> cache = new ConcurrentHashMap<>();
          Parallel.forRange(
              0, 4, index -> cache.computeIfAbsent("key", key -> scheduler.submit(() -> 1)).get());
          assertThat(scheduler.whyNotReplayable()).isEmpty();
        });
  }

  @Test
  void aBusyWaitDoesNotStarveWhatItWaitsFor() {
    TestScheduler.explore(
        30,
        scheduler -> {
          try (TaskGroup group = TaskGroup.open()) {
            group.run(
                () -> {
                  while (true) {
                    Cancellation.check();
                  }
                });
            group.run(group::cancel);
            assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
          }
        });
  }
}
