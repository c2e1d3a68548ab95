package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.computeFor;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import dev.baton.thread.Gauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What programs rely on in the JDK pools that the presets replace. */
@SuppressWarnings("FutureReturnValueIgnored") // Closing is what waits for them.
class PresetTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private Scheduler serial() {
    return fixtures.create(2, SchedulerPolicy.serial().toBuilder().keepAlive(Duration.ofMillis(1)));
  }

  @Test
  void serialRunsEveryTaskAndTimerOnOneThreadAndNothingElseThere() throws Exception {
    Scheduler serial = serial();
    Callable<Thread> where = Thread::currentThread;
    Set<Thread> threads = new HashSet<>();
    Executor loop = serial.createLoop("loop");
    for (int round = 0; round < 20; round++) {
      Future<Thread> blocked =
          serial.submit(
              () -> {
                Parallel.invoke(() -> Context.sleep(Duration.ofMillis(1)), () -> Thread.sleep(1));
                return where.call();
              });
      threads.add(serial.schedule(where, round % 2, MILLISECONDS).get());
      threads.add(blocked.get());
      threads.add(
          CompletableFuture.supplyAsync(Thread::currentThread, serial.createGroup("group")).get());
      assertThat(CompletableFuture.supplyAsync(Thread::currentThread, loop).get()).isNotIn(threads);
      Thread.sleep(round % 4); // Sometimes past the keep-alive.
    }
    assertThat(threads).hasSize(1);
    serial.close();
    threads.iterator().next().join();
  }

  @Test
  void aBusySerialSchedulerStillServesItsMessageLoops() throws Exception {
    Scheduler serial = fixtures.create(1, SchedulerPolicy.serial().toBuilder());
    CompletableFuture<Boolean> message = new CompletableFuture<>();
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    serial.execute(
        new Runnable() {
          @Override
          public void run() {
            if (message.isDone()) {
              stopped.complete(true);
            } else {
              serial.execute(this);
            }
          }
        });
    serial.createLoop("loop").post(() -> message.complete(true));
    assertThat(stopped.get()).isTrue();
  }

  @Test
  void serialKeepsATimerWithoutDelayInOrder() {
    List<Integer> order = new ArrayList<>();
    try (Scheduler serial = serial()) {
      for (int pair = 0; pair < 500; pair++) {
        int first = 2 * pair;
        serial.schedule(() -> order.add(first), 0, MILLISECONDS);
        serial.execute(() -> order.add(first + 1));
      }
    }
    assertThat(order).hasSize(1_000).isSorted();
  }

  @Test
  void timersCountAgainstTheLimit() {
    Gauge inFlight = new Gauge();
    try (Scheduler pool = fixtures.create(4, SchedulerPolicy.fixedPool(2).toBuilder())) {
      for (int timer = 0; timer < 20; timer++) {
        pool.schedule(
            inFlight.task(() -> Context.sleep(Duration.ofMillis(2))), timer % 3, MILLISECONDS);
      }
    }
    assertThat(inFlight.peak()).isBetween(1, 2);
  }

  @Test
  void everyTimerRunsOrIsHandedBack() throws Exception {
    for (int round = 0; round < 200; round++) {
      Scheduler serial = serial();
      AtomicInteger ran = new AtomicInteger();
      for (int timer = 0; timer < 100; timer++) {
        serial.schedule(ran::incrementAndGet, 5L * timer, MICROSECONDS);
      }
      computeFor(round * 2_000L);
      int handedBack = serial.shutdownNow().size();
      assertThat(serial.awaitTermination(20, SECONDS)).isTrue();
      assertThat(ran.get() + handedBack).isEqualTo(100);
    }
  }
}
