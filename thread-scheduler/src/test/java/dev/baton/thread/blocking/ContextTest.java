package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.computeFor;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.thread.Gauge;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ContextTest extends EveryShape {
  @Test
  void blockedContextsGiveUpTheirVirtualProcessors() throws Exception {
    List<Context> contexts = new CopyOnWriteArrayList<>();
    List<Future<?>> tasks = new ArrayList<>();
    for (int task = 0; task < 20; task++) {
      tasks.add(
          start(
              () -> {
                contexts.add(Context.current());
                Context.block();
              }));
    }
    eventually(() -> contexts.size() == 20 && contexts.stream().allMatch(Context::isBlocked));
    eventually(() -> scheduler.metrics().activeProcessors() == 0);
    contexts.forEach(Context::unblock);
    awaitAll(tasks);
  }

  @Test
  void unblockMayComeFirstButNotTwice() throws Exception {
    Action check =
        () -> {
          Context self = Context.current();
          assertThat(Sleeper.outside(self::unblock).ending()).isNull();
          assertThat(Sleeper.outside(self::unblock).ending()).hasMessageContaining("twice");
          Context.block();
          assertThat(self.isBlocked()).isFalse();
          assertThatThrownBy(self::unblock).hasMessageContaining("itself");
        };
    onWorker(check);
    check.run();
  }

  @Test
  void workerUnblocksAnOutsideThread() throws Exception {
    Context outside = Context.current();
    Future<?> unblocker =
        start(
            () -> {
              eventually(outside::isBlocked);
              outside.unblock();
            });
    Context.block();
    unblocker.get();
  }

  @Test
  void lateUnblockReachesNoLaterTaskOnTheSameThread() throws Exception {
    Scheduler oneThread = fixtures.create(1, protocol);
    Context finished = oneThread.submit(Context::current).get();
    Sleeper later =
        Sleeper.on(
            oneThread,
            () -> {
              finished.unblock();
              Context.block();
            });
    later.interrupt();
    assertThat(later.ending()).isInstanceOf(InterruptedException.class);
  }

  @Test
  void interruptedBlockLeavesTheBalanceEven() {
    CompletableFuture<Context> afterInterrupt = new CompletableFuture<>();
    Sleeper sleeper =
        Sleeper.on(
            scheduler,
            () -> {
              assertThatThrownBy(Context::block).isInstanceOf(InterruptedException.class);
              afterInterrupt.complete(Context.current());
              Context.block();
            });
    sleeper.interrupt();
    afterInterrupt.join().unblock();
    assertThat(sleeper.ending()).isNull();
  }

  @Test
  void yieldingLetsQueuedTasksRun() throws Exception {
    AtomicInteger arrived = new AtomicInteger();
    List<Future<?>> tasks = new ArrayList<>();
    for (int task = 0; task < 12; task++) {
      tasks.add(
          start(
              () -> {
                arrived.incrementAndGet();
                while (arrived.get() < 12) {
                  Context.yieldNow();
                }
              }));
    }
    Context.yieldNow();
    awaitAll(tasks);
  }

  @Test
  void sleepLastsAtLeastItsDuration() throws Exception {
    Action check =
        () -> {
          long start = System.nanoTime();
          Context.sleep(BRIEF);
          assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(BRIEF.toNanos());
          Context.sleep(Duration.ZERO);
          Context.sleep(Duration.ofSeconds(Long.MIN_VALUE));
        };
    onWorker(check);
    onWorker(() -> Context.blocking(check::run));
    check.run();
  }

  @Test
  void theLongestSleepsDoNotOverflow() {
    for (Duration duration :
        List.of(Duration.ofSeconds(Long.MAX_VALUE), Duration.ofNanos(Long.MAX_VALUE - 1))) {
      Sleeper sleeper = Sleeper.on(scheduler, () -> Context.sleep(duration));
      sleeper.interrupt();
      assertThat(sleeper.ending()).isInstanceOf(InterruptedException.class);
    }
  }

  @Test
  void blockingSectionsHoldNoVirtualProcessor() throws Exception {
    CyclicBarrier all = new CyclicBarrier(20);
    List<Future<?>> tasks = new ArrayList<>();
    for (int task = 0; task < 20; task++) {
      tasks.add(start(() -> Context.blocking(all::await)));
    }
    awaitAll(tasks);
  }

  @Test
  void blockingReturnsTheResultOrTheBodysOwnException() throws Exception {
    onWorker(ContextTest::useBlocking);
    useBlocking();
  }

  /** That this compiles without a wider throws clause is part of the test. */
  private static void useBlocking() throws InterruptedException {
    Context.blocking(() -> Thread.sleep(1));
    assertThat(Context.blocking(() -> Context.blocking(() -> "nested"))).isEqualTo("nested");
    IOException caught = null;
    try {
      Context.blocking(() -> read());
    } catch (IOException failure) {
      caught = failure;
    }
    assertThat(caught).hasMessage("broken");
  }

  private static int read() throws IOException {
    throw new IOException("broken");
  }

  @Test
  void blockingSectionMayForkAndWaitForFutures() throws Exception {
    onWorker(
        () ->
            Context.blocking(
                () -> {
                  assertThat(Parallel.join(() -> 1, () -> 2, Integer::sum)).isEqualTo(3);
                  assertThat(scheduler.submit(() -> 4).get()).isEqualTo(4);
                  assertThat(scheduler.invoke(() -> 5)).isEqualTo(5);
                }));
  }

  @Test
  void childrenQueuedBeforeABlockingSectionStillNeedAVirtualProcessor() throws Exception {
    Gauge computing = new Gauge();
    Action compute = () -> computing.during(() -> computeFor(200_000));
    List<Future<?>> tasks = new ArrayList<>();
    for (int task = 0; task < 16; task++) {
      tasks.add(
          start(
              () -> {
                try (TaskGroup group = TaskGroup.open()) {
                  group.run(compute);
                  group.run(compute);
                  Context.blocking(() -> Thread.sleep(1));
                  compute.run();
                  group.await();
                }
              }));
    }
    awaitAll(tasks);
    assertThat((long) computing.peak())
        .isLessThanOrEqualTo(processors + scheduler.metrics().overshoots());
  }
}
