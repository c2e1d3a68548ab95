package dev.baton.thread.timer;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.MessageLoop;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Races on the system clock, where a lost wake-up is a hang. */
class TimerStressTest {
  private static final int THREADS = 3;
  private static final int ROUNDS = 25 * Integer.getInteger("baton.effort", 1);

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private static CompletableFuture<Void> onThreads(IntConsumer body) {
    return CompletableFuture.allOf(
        IntStream.range(0, THREADS)
            .mapToObj(
                id ->
                    CompletableFuture.runAsync(
                        () -> body.accept(id), task -> new Thread(task).start()))
            .toArray(CompletableFuture<?>[]::new));
  }

  @ParameterizedTest
  @EnumSource
  void everyAcceptedTimerRunsOnceOrIsCancelled(Ending ending) throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      SchedulerPolicy policy =
          round % 2 == 0 ? SchedulerPolicy.defaults() : SchedulerPolicy.serial();
      Scheduler scheduler = fixtures.create(2, policy.toBuilder());
      Queue<Future<?>> accepted = new ConcurrentLinkedQueue<>();
      CountDownLatch underWay = new CountDownLatch(100);
      AtomicInteger runs = new AtomicInteger();
      CompletableFuture<Void> producers =
          onThreads(
              id -> {
                Random random = new Random(id);
                try {
                  for (int count = 0; count < 2000; count++) {
                    long delay = random.nextInt(300_000);
                    long earliest = System.nanoTime() + delay;
                    Future<?> timer =
                        scheduler.schedule(
                            () -> {
                              runs.incrementAndGet();
                              assertThat(System.nanoTime() - earliest).isNotNegative();
                            },
                            delay,
                            NANOSECONDS);
                    accepted.add(timer);
                    underWay.countDown();
                  }
                } catch (RejectedExecutionException expected) {
                  assertThat(scheduler.isShutdown()).isTrue();
                }
              });
      Future<?> periodic = scheduler.scheduleAtFixedRate(() -> {}, 0, 1, MICROSECONDS);
      underWay.await();
      end(scheduler, ending);
      producers.get();
      assertThat(periodic.isCancelled()).isTrue();
      assertThat(accepted).allMatch(Future::isDone);
      accepted.removeIf(timer -> ending != Ending.SHUTDOWN && timer.isCancelled());
      for (Future<?> timer : accepted) {
        timer.get();
      }
      assertThat(runs).hasValue(accepted.size());
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyAcceptedMessageRunsAloneAndInOrderOrIsAccountedFor(Ending ending) throws Exception {
    for (int round = 0; round < ROUNDS; round++) {
      Scheduler scheduler = fixtures.create(2);
      MessageLoop loop = scheduler.createLoop("raced");
      int[] lastRun = new int[THREADS];
      int[] runs = new int[1]; // Plain, so that overlapping messages would lose counts.
      AtomicInteger owed = new AtomicInteger();
      CountDownLatch underWay = new CountDownLatch(500);
      CompletableFuture<Void> producers =
          onThreads(
              id -> {
                for (int count = 1; count < 3000; count++) {
                  int serial = count;
                  boolean accepted =
                      count % 5 == 0
                          ? loop.postDelayed(() -> runs[0]++, Duration.ofNanos(50L * count), id)
                          : loop.post(
                              () -> {
                                runs[0]++;
                                assertThat(serial).isGreaterThan(lastRun[id]);
                                lastRun[id] = serial;
                              });
                  owed.addAndGet((accepted ? 1 : 0) - (count % 100 == 0 ? loop.remove(id) : 0));
                  underWay.countDown();
                }
              });
      underWay.await();
      if (round % 2 == 1) {
        loop.quitSafely();
      }
      end(scheduler, ending);
      producers.get();
      List<Runnable> dropped = loop.termination().toCompletableFuture().get();
      assertThat(runs[0] + dropped.size()).isEqualTo(owed.get());
      assertThat(loop.backlog()).isZero();
    }
  }

  private static void end(Scheduler scheduler, Ending ending) throws Exception {
    switch (ending) {
      case SHUTDOWN -> scheduler.shutdown();
      case CLOSE -> scheduler.close();
      case SHUTDOWN_NOW -> scheduler.shutdownNow();
    }
    scheduler.termination().toCompletableFuture().get();
  }

  @Test
  void noWakeUpIsLostWhenEachWaitsForTheLast() throws Exception {
    Scheduler scheduler = fixtures.create(2);
    MessageLoop loop = scheduler.createLoop("sleepy");
    onThreads(
            id -> {
              for (int count = 0; count < 20 * ROUNDS; count++) {
                CompletableFuture<Boolean> ran = new CompletableFuture<>();
                Duration delay = Duration.ofNanos(count % 3 * 20_000L);
                Runnable post = () -> loop.postDelayed(() -> ran.complete(true), delay);
                Future<?> timer = scheduler.schedule(post, count % 50, MICROSECONDS);
                ran.join();
                assertThat(timer.isCancelled()).isFalse();
              }
            })
        .get();
  }

  @Test
  void tenMillionCancelledTimeoutsFitInASmallHeap() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    Process process =
        new ProcessBuilder(
                java,
                "-Xmx64m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                classPath,
                Churn.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  /** Cancels the oldest of a window of timeouts, so that the consumer has to deal with each. */
  static final class Churn {
    public static void main(String[] arguments) {
      try (Scheduler scheduler = Scheduler.create(SchedulerPolicy.defaults())) {
        onThreads(
                id -> {
                  Future<?>[] window = new Future<?>[1000];
                  Arrays.fill(window, CompletableFuture.completedFuture(null));
                  for (int count = 0; count <= 10_000_000 / THREADS; count++) {
                    window[count % window.length].cancel(false);
                    window[count % window.length] = scheduler.schedule(() -> {}, 1, HOURS);
                  }
                })
            .join();
      }
    }
  }
}
