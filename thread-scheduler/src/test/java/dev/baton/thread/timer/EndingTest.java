package dev.baton.thread.timer;

import static dev.baton.thread.Fixtures.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.CloseTimeoutException;
import dev.baton.Context;
import dev.baton.MessageLoop;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import org.junit.jupiter.api.Test;

/** What shutdown, shutdownNow and close do to timers and messages. */
@SuppressWarnings("FutureReturnValueIgnored")
class EndingTest extends OnManualClock {
  private final MessageLoop loop = scheduler.createLoop("loop");
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch gate = new CountDownLatch(1);

  @Test
  void shutdownCancelsPeriodicTasksAndLetsTheRestRunWhenDue() throws Exception {
    ScheduledFuture<?> periodic = scheduler.scheduleAtFixedRate(logs("periodic"), 1, 1, SECONDS);
    ScheduledFuture<?> timer = scheduler.schedule(logs("timer"), 1, SECONDS);
    loop.postDelayed(logs("first"), ofSeconds(2));
    loop.postDelayed(logs("second"), ofSeconds(3));
    scheduler.shutdown();
    assertThat(periodic.isCancelled()).isTrue();
    assertThatThrownBy(() -> scheduler.schedule(logs("late"), 0, SECONDS))
        .isInstanceOf(RejectedExecutionException.class);
    assertThatThrownBy(() -> scheduler.createLoop("late"))
        .isInstanceOf(RejectedExecutionException.class);
    assertThat(loop.post(logs("late"))).isFalse();

    clock.advance(ofSeconds(1));
    timer.get();
    clock.advance(ofSeconds(1));
    eventually(() -> log.size() == 2);
    assertThat(scheduler.isTerminated()).isFalse();
    clock.advance(ofSeconds(1));
    scheduler.termination().toCompletableFuture().get();
    assertThat(log).containsExactly("timer", "first", "second");
    assertThat(loop.termination().toCompletableFuture().getNow(null)).isEmpty();
  }

  @Test
  void cancellingTheLastTimerAfterShutdownTerminatesOffTheTimerThread() throws Exception {
    ScheduledFuture<?> timer = scheduler.schedule(logs("timer"), 1, HOURS);
    loop.postDelayed(logs("message"), ofHours(1), "token");
    CompletableFuture<Thread> caller = new CompletableFuture<>();
    scheduler.termination().thenRun(() -> caller.complete(Thread.currentThread()));
    scheduler.shutdown();
    loop.remove("token");
    loop.termination().toCompletableFuture().get();
    assertThat(scheduler.isTerminated()).isFalse();
    timer.cancel(false);
    assertThat(caller.get()).isNotIn(clock.threads);
  }

  @Test
  void aDroppedTimerCancelsTheFutureThatItWouldHaveRun() {
    FutureTask<String> once = new FutureTask<>(() -> "once");
    FutureTask<String> repeated = new FutureTask<>(() -> "repeated");
    scheduler.schedule(once, 1, HOURS);
    scheduler.scheduleAtFixedRate(repeated, 1, 1, HOURS);
    scheduler.shutdown();
    assertThat(repeated).isCancelled();
    assertThat(once).isNotDone();
    scheduler.close();
    assertThat(once).isCancelled();
  }

  @Test
  void closeRunsWhatIsDueAndCancelsTheRest() throws Exception {
    scheduler.execute(waitsFor(started, gate));
    started.await();
    scheduler.schedule(logs("due timer"), 1, SECONDS);
    loop.postDelayed(logs("due message"), ofSeconds(1));
    Future<?> timeout = scheduler.schedule(logs("timeout"), 1, HOURS);
    Runnable later = logs("later message");
    loop.postDelayed(later, ofHours(1));
    clock.advance(ofSeconds(1));
    Thread closer = new Thread(scheduler::close);
    closer.start();
    eventually(scheduler::isShutdown);
    assertThat(timeout).as("while a task is unfinished").isNotDone();
    gate.countDown();
    closer.join();
    assertThat(timeout).isCancelled();
    assertThat(log).containsExactlyInAnyOrder("due timer", "due message");
    assertThat(loop.termination().toCompletableFuture().getNow(null)).containsExactly(later);
  }

  @Test
  void closeLetsATimerRunThatATaskIsWaitingFor() throws Exception {
    Scheduler roomy = fixtures.create(clock.environment(1), SchedulerPolicy.builder());
    roomy.schedule(gate::countDown, 1, SECONDS);
    Future<?> unwanted = roomy.schedule(logs("unwanted"), 1, HOURS);
    roomy.execute(waitsFor(started, gate));
    Thread closer = new Thread(roomy::close);
    closer.start();
    eventually(roomy::isShutdown);
    clock.advance(ofSeconds(1));
    closer.join();
    assertThat(unwanted).isCancelled();
  }

  @Test
  void closeRunsEveryTimerOfAPreset() throws Exception {
    Scheduler preset = create(SchedulerPolicy.fixedPool(2).toBuilder());
    preset.schedule(logs("timer"), 1, HOURS);
    preset.createLoop("loop").postDelayed(logs("message"), ofHours(2));
    Thread closer = new Thread(preset::close);
    closer.start();
    eventually(preset::isShutdown);
    clock.advance(ofHours(1));
    closer.join();
    assertThat(log).containsExactly("timer");
  }

  @Test
  void aCloseTimeoutEndsTheWaitForAPresetsTimers() {
    Scheduler preset =
        create(SchedulerPolicy.fixedPool(2).toBuilder().closeTimeout(Duration.ofMillis(1)));
    ScheduledFuture<?> timer = preset.schedule(logs("timer"), 1, HOURS);
    assertThatThrownBy(preset::close)
        .isInstanceOfSatisfying(
            CloseTimeoutException.class,
            timeout -> assertThat(timeout.unstarted()).containsExactly((Runnable) timer));
  }

  @Test
  void whatShutdownNowHandsBackRunsOnceIfTheCallerRunsIt() throws Exception {
    Scheduler serial = create(SchedulerPolicy.serial().toBuilder());
    for (Scheduler each : List.of(scheduler, serial)) {
      CountDownLatch begun = new CountDownLatch(1);
      each.submit(
          () -> {
            begun.countDown();
            gate.await();
            return 0;
          });
      begun.await();
      List<Future<?>> futures =
          List.of(
              each.submit(logs("task")),
              each.schedule(logs("due"), 0, SECONDS),
              each.schedule(logs("later"), 1, HOURS),
              each.scheduleAtFixedRate(logs("periodic"), 1, 1, HOURS));
      List<Runnable> unstarted = each.shutdownNow();
      assertThat(futures).allMatch(Future::isCancelled);
      unstarted.forEach(Runnable::run);
      unstarted.forEach(Runnable::run);
      assertThat(log).containsExactlyInAnyOrder("task", "due", "later", "periodic");
      log.clear();
    }
  }

  @Test
  void shutdownNowHandsBackEverythingThatNeverStarted() throws Exception {
    scheduler.execute(waitsFor(started, gate));
    started.await();
    ScheduledFuture<?> queued = scheduler.schedule(logs("queued"), 0, SECONDS);
    eventually(() -> !((Entry) queued).isPending());
    clock.advance(ofSeconds(1));
    ScheduledFuture<?> pending = scheduler.schedule(logs("pending"), 1, HOURS);
    ScheduledFuture<?> periodic = scheduler.scheduleAtFixedRate(logs("periodic"), 1, 1, HOURS);
    scheduler.schedule(logs("cancelled"), 1, HOURS).cancel(false);
    Runnable message = logs("message");
    loop.post(message);

    List<Object> unstarted = List.copyOf(scheduler.shutdownNow());
    gate.countDown();
    assertThat(unstarted).containsExactlyInAnyOrder(queued, pending, periodic, message);
    assertThat(List.of(queued, pending, periodic)).allMatch(Future::isCancelled);
    scheduler.termination().toCompletableFuture().get();
    assertThat(log).isEmpty();
  }

  @Test
  void aSleepOutlastsCloseAndThenTheTimerThreadEnds() throws Exception {
    Future<?> sleeper =
        scheduler.submit(
            () -> {
              Context.sleep(ofHours(1));
              return null;
            });
    Thread closer = new Thread(scheduler::close);
    closer.start();
    eventually(() -> scheduler.isShutdown() && !clock.threads.isEmpty());
    assertThat(sleeper.isDone()).isFalse();
    eventually(
        () -> {
          clock.advance(ofHours(1));
          return sleeper.isDone();
        });
    sleeper.get();
    closer.join();
    clock.threads.get(0).join();
  }

  @Test
  void aSchedulerWithIdleLoopsClosesWithoutStartingAThread() {
    scheduler.close();
    assertThat(loop.termination().toCompletableFuture()).isDone();
    assertThat(scheduler.metrics().wakeUps()).isZero();
    assertThat(clock.threads).isEmpty();
  }
}
