package dev.baton.clients;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListenableScheduledFuture;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.ListeningScheduledExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GuavaTest extends OnEachPolicy {
  private ListeningExecutorService service;
  private ListeningScheduledExecutorService timers;

  @BeforeEach
  void decorate() {
    service = MoreExecutors.listeningDecorator((ExecutorService) scheduler);
    timers = MoreExecutors.listeningDecorator(scheduler);
  }

  @Test
  void resultsAreTransformedAndGatheredInOrder() throws Exception {
    List<ListenableFuture<Integer>> squares =
        IntStream.range(0, 1_000)
            .mapToObj(i -> service.submit(() -> onScheduler(i)))
            .map(future -> Futures.transform(future, n -> onScheduler(n * n), service))
            .toList();
    assertThat(Futures.allAsList(squares).get())
        .isEqualTo(IntStream.range(0, 1_000).mapToObj(n -> n * n).toList());
  }

  @Test
  void aCheckedExceptionReachesItsFallback() throws Exception {
    Callable<String> failing =
        () -> {
          throw new IOException("disk full");
        };
    assertThat(
            Futures.catching(
                    service.submit(failing), IOException.class, Throwable::getMessage, service)
                .get())
        .isEqualTo("disk full");
    assertThat(service.invokeAny(List.of(failing, () -> "spare", failing))).isEqualTo("spare");
  }

  @Test
  void cancellingADerivedFutureInterruptsOnlyItsTask() throws Exception {
    Sleeper sleeper = new Sleeper();
    ListenableFuture<?> task = service.submit(sleeper);
    sleeper.started.await();
    Futures.transform(task, String::valueOf, service).cancel(true);
    sleeper.interrupted.await();
    assertThat(task).isCancelled();

    Callable<Boolean> isInterrupted = Thread::interrupted;
    for (int i = 0; i < 100; i++) {
      assertThat(service.submit(isInterrupted).get()).isFalse();
    }
  }

  @Test
  void aTimeoutInterruptsASlowTaskAndIsCancelledByAQuickOne() throws Exception {
    Sleeper sleeper = new Sleeper();
    ListenableFuture<?> slow = service.submit(sleeper);
    sleeper.started.await();
    assertThatThrownBy(Futures.withTimeout(slow, ofMillis(10), scheduler)::get)
        .hasCauseInstanceOf(TimeoutException.class);
    sleeper.interrupted.await();

    assertThat(Futures.withTimeout(service.submit(() -> 1), ofHours(1), scheduler).get()).isOne();
  }

  @Test
  void timersKeepTheirDelayAndCanBeCancelled() throws Exception {
    long start = System.nanoTime();
    ListenableScheduledFuture<Long> soon =
        timers.schedule(() -> onScheduler(System.nanoTime()), ofMillis(20));
    ListenableScheduledFuture<Long> far = timers.schedule(System::nanoTime, ofHours(1));
    assertThat(soon.get() - start).isGreaterThanOrEqualTo(ofMillis(20).toNanos());
    assertThat(far.getDelay(TimeUnit.MINUTES)).isBetween(58L, 60L);
    assertThat(soon.compareTo(far)).isNegative();
    assertThat(far.cancel(false)).isTrue();
  }

  @Test
  void aPeriodicTaskEndsAtItsFirstFailure() {
    AtomicInteger runs = new AtomicInteger();
    Runnable failsOnThirdRun =
        () -> {
          if (runs.incrementAndGet() == 3) {
            throw new IllegalStateException("third run");
          }
        };
    assertThatThrownBy(timers.scheduleAtFixedRate(failsOnThirdRun, ofMillis(0), ofMillis(1))::get)
        .hasRootCauseMessage("third run");
    scheduler.close();
    assertThat(runs).hasValue(3);
    assertThat(uncaught.poll()).hasMessage("third run"); // The JDK's pools would keep silent.
  }

  @Test
  void aSequentialExecutorKeepsItsOrder() throws Exception {
    Executor sequential = MoreExecutors.newSequentialExecutor(scheduler);
    List<Integer> seen = new ArrayList<>();
    IntStream.range(0, 10_000).forEach(i -> sequential.execute(() -> seen.add(i)));
    assertThat(Futures.submit(() -> seen, sequential).get()).hasSize(10_000).isSorted();
  }

  @Test
  void tasksMayWaitForTasksAndTimersThatAreBehindThem() throws Exception {
    assertThat(depth(20)).isEqualTo(20);
  }

  private int depth(int levels) throws Exception {
    return levels == 0
        ? timers.schedule(() -> 0, ofMillis(1)).get()
        : service.submit(() -> depth(levels - 1)).get() + 1;
  }

  @Test
  void shutdownWaitsForAcceptedTasksAndRejectsOthers() throws Exception {
    CountDownLatch gate = new CountDownLatch(1);
    ListenableFuture<Boolean> accepted = service.submit(() -> gate.await(1, TimeUnit.HOURS));
    service.shutdown();
    assertThatThrownBy(() -> service.execute(() -> {}))
        .isInstanceOf(RejectedExecutionException.class);
    assertThat(service.isTerminated()).isFalse();
    gate.countDown();
    assertThat(MoreExecutors.shutdownAndAwaitTermination(service, ofSeconds(50))).isTrue();
    assertThat(Futures.getDone(accepted)).isTrue();
  }

  @Test
  void closeReportsTheTimersThatItDropsAsCancelled() {
    ListenableFuture<?> far = timers.schedule(() -> 1, ofHours(1));
    ListenableFuture<?> periodic =
        timers.scheduleWithFixedDelay(() -> {}, ofMillis(0), ofMillis(1));
    scheduler.close();
    assertThat(far).isCancelled();
    assertThat(periodic).isCancelled();
  }

  @Test
  void shutdownNowInterruptsTasksAndReturnsTimers() throws Exception {
    Sleeper sleeper = new Sleeper();
    service.execute(sleeper);
    ListenableScheduledFuture<Long> far = timers.schedule(System::nanoTime, ofHours(1));
    sleeper.started.await();
    assertThat(timers.shutdownNow()).hasSize(1);
    sleeper.interrupted.await();
    assertThat(far.isCancelled()).isTrue();
  }
}
