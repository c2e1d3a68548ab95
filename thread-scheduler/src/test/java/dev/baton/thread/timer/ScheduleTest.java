package dev.baton.thread.timer;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Context;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class ScheduleTest extends OnManualClock {
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch gate = new CountDownLatch(1);

  @Test
  void runsByDeadlineThenInOrderAndNeverEarly() {
    scheduler.schedule(logs("c"), 2, SECONDS);
    scheduler.schedule(logs("a"), 1, SECONDS);
    scheduler.schedule(logs("b"), 1, SECONDS);
    advance(ofSeconds(1).minusNanos(1));
    assertThat(log).isEmpty();
    advance(ofNanos(1));
    assertThat(log).containsExactly("a", "b");
    advance(ofSeconds(5));
    assertThat(log).containsExactly("a", "b", "c");
  }

  @Test
  void anyDelayIsSafe() {
    ScheduledFuture<?> never = scheduler.schedule(logs("never"), Long.MAX_VALUE, DAYS);
    scheduler.schedule(logs("hardly ever"), Long.MAX_VALUE - 1, NANOSECONDS);
    ScheduledFuture<?> past = scheduler.schedule(logs("past"), Long.MIN_VALUE, DAYS);
    advance(ofDays(100 * 365));
    assertThat(log).containsExactly("past");
    assertThat(never.getDelay(DAYS)).isGreaterThan(100 * 365);
    assertThat(past.getDelay(DAYS)).isEqualTo(-100 * 365);
    assertThat(never.compareTo(past)).isPositive();
  }

  @Test
  void theFutureGivesTheDelayAndTheOutcome() throws Exception {
    ScheduledFuture<Integer> value = scheduler.schedule(() -> 42, 3, SECONDS);
    ScheduledFuture<?> failure =
        scheduler.schedule(
            () -> {
              throw new IOException("disk");
            },
            4,
            SECONDS);
    advance(ofSeconds(1));
    assertThat(value.getDelay(MILLISECONDS)).isEqualTo(2000);
    assertThat(value.compareTo(failure)).isNegative();
    assertThatThrownBy(() -> value.get(0, SECONDS)).isInstanceOf(TimeoutException.class);
    advance(ofSeconds(3));
    assertThat(value.get()).isEqualTo(42);
    assertThat(value.cancel(true)).isFalse();
    assertThatThrownBy(failure::get)
        .isInstanceOf(ExecutionException.class)
        .hasRootCauseMessage("disk");
  }

  @Test
  void refusesNulls() {
    assertThatNullPointerException().isThrownBy(() -> scheduler.schedule((Runnable) null, 1, DAYS));
    assertThatNullPointerException()
        .isThrownBy(() -> scheduler.schedule((Callable<?>) null, 1, DAYS));
    assertThatNullPointerException().isThrownBy(() -> scheduler.schedule(logs("a"), 1, null));
    assertThatNullPointerException()
        .isThrownBy(() -> scheduler.scheduleAtFixedRate(null, 1, 1, DAYS));
  }

  @Test
  void aWaitingTaskGivesUpItsProcessorAndDoesNotRunTheTimerEarly() throws Exception {
    Scheduler one = fixtures.create(clock.unwatchedEnvironment(1), SchedulerPolicy.builder());
    ScheduledFuture<String> timer = one.schedule(() -> "due", 1, SECONDS);
    AtomicReference<Thread> thread = new AtomicReference<>();
    Future<String> waiter =
        one.submit(
            () -> {
              thread.set(Thread.currentThread());
              return timer.get();
            });
    eventually(() -> thread.get() != null && thread.get().getState() == Thread.State.WAITING);
    assertThat(one.submit(timer::isDone).get()).isFalse();

    clock.advance(ofSeconds(1));
    assertThat(waiter.get()).isEqualTo("due");
  }

  @Test
  void cancellingWakesAWaiter() {
    ScheduledFuture<?> timer = scheduler.schedule(logs("cancelled"), 1, SECONDS);
    Thread waiter = Thread.currentThread();
    scheduler.execute(
        () -> {
          eventually(() -> waiter.getState() == Thread.State.WAITING);
          timer.cancel(false);
        });
    assertThatThrownBy(timer::get).isInstanceOf(CancellationException.class);
    assertThat(timer.cancel(false)).isFalse();
    assertThat(timer.isCancelled() && timer.isDone()).isTrue();
    advance(ofSeconds(1));
    assertThat(log).isEmpty();
  }

  @Test
  void aDueTimerCanBeCancelledUntilItStarts() throws Exception {
    scheduler.execute(waitsFor(started, gate));
    started.await();
    ScheduledFuture<?> timer = scheduler.schedule(logs("cancelled"), 1, SECONDS);
    clock.advance(ofSeconds(1));
    eventually(() -> !((Entry) timer).isPending()); // Queued, though the only worker is stuck.
    assertThat(timer.cancel(false)).isTrue();
    gate.countDown();
    advance(ofSeconds(1));
    assertThat(log).isEmpty();
  }

  @Test
  void anInterruptReachesTheBodyButNotTheNextTask() throws Exception {
    ScheduledFuture<?> timer =
        scheduler.schedule(
            () -> {
              started.countDown();
              computeUntil(() -> false);
            },
            0,
            SECONDS);
    ScheduledFuture<Boolean> next = scheduler.schedule(Thread::interrupted, 0, SECONDS);
    started.await();
    assertThat(timer.cancel(true)).isTrue();
    assertThat(next.get()).isFalse();
  }

  @Test
  void cancellingFreesThePayloadAtOnceAndTheEntrySoon() {
    scheduler.schedule(logs("earlier"), 1, SECONDS);
    List<ScheduledFuture<?>> timers = new ArrayList<>();
    Runnable payload = logs("payload");
    WeakReference<Runnable> weakPayload = new WeakReference<>(payload);
    timers.add(scheduler.schedule(payload, 1, HOURS));
    payload = null;
    WeakReference<Object> weakEntry = new WeakReference<>(timers.get(0));
    for (int count = 0; count < DeliQueue.PILE; count++) {
      timers.add(scheduler.schedule(logs("other"), 1, HOURS));
    }
    advance(ofNanos(1));
    timers.get(0).cancel(false);
    awaitCollection(weakPayload);
    timers.forEach(timer -> timer.cancel(false));
    timers.clear();
    awaitCollection(weakEntry);
  }

  @Test
  void aSlowBodyDelaysNoOtherTimer() throws Exception {
    Scheduler two = fixtures.create(clock.environment(2), SchedulerPolicy.builder());
    CountDownLatch others = new CountDownLatch(1000);
    ScheduledFuture<?> slow = two.schedule(waitsFor(started, others), 1, SECONDS);
    for (int count = 0; count < 1000; count++) {
      two.schedule(others::countDown, 1010, MILLISECONDS);
    }
    clock.advance(ofSeconds(1));
    started.await();
    clock.advance(ofMillis(10));
    slow.get();
  }

  @Test
  void aFullQueueDoesNotRefuseADueTimer() throws Exception {
    Scheduler limited = createFullUntil(gate);
    limited.schedule(gate::countDown, 1, SECONDS);
    clock.advance(ofSeconds(1));
    gate.await();
  }

  @Test
  void onASerialSchedulerTimersTakeTheirTurnEvenAfterShutdown() throws Exception {
    Scheduler serial = fixtures.create(clock.environment(2), SchedulerPolicy.serial().toBuilder());
    serial.execute(waitsFor(started, gate));
    serial.execute(logs("task"));
    ScheduledFuture<?> first = serial.schedule(logs("first"), 1, SECONDS);
    ScheduledFuture<?> second = serial.schedule(logs("second"), 1, SECONDS);
    serial.shutdown();
    clock.advance(ofSeconds(1));
    eventually(() -> !((Entry) second).isPending());
    assertThat(first.isDone()).isFalse();
    gate.countDown();
    serial.termination().toCompletableFuture().get();
    assertThat(log).containsExactly("task", "first", "second");
  }

  @Test
  void aSerialTaskThatWaitsForATimerFailsInsteadOfHanging() {
    Scheduler serial = fixtures.create(clock.environment(2), SchedulerPolicy.serial().toBuilder());
    Future<?> waiter = serial.submit(() -> serial.schedule(logs("timer"), 1, SECONDS).get());
    assertThatThrownBy(waiter::get).hasCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void executeNeverTouchesTheTimersAndNothingWakesWhileNoneIsDue() throws Exception {
    for (int count = 0; count < 10_000; count++) {
      scheduler.schedule(logs("later"), 1, HOURS);
    }
    advance(ofNanos(1));
    Thread timerThread = clock.threads.get(0);
    clock.advance(ofNanos(1));
    eventually(() -> timerThread.getState() == Thread.State.TIMED_WAITING);
    long readings = clock.readings.get();
    CountDownLatch done = new CountDownLatch(100_000);
    for (int count = 0; count < 100_000; count++) {
      scheduler.execute(done::countDown);
    }
    done.await();
    // The last wake-up may have left a permit, which is good for one more round.
    assertThat(clock.readings.get() - readings).isLessThan(10);
    clock.advance(ofHours(1).minusSeconds(1));
    assertThat(log).isEmpty();
  }

  @Test
  void thePropagatorReachesBodies() throws Exception {
    Scheduler propagating = createPropagating();
    USER.set("ada");
    propagating.schedule(() -> log.add(USER.get()), 1, SECONDS);
    propagating.scheduleAtFixedRate(() -> log.add(USER.get()), 1, 10, SECONDS);
    ScheduledFuture<?> last =
        propagating.schedule((Runnable) () -> log.add(USER.get()), 1, SECONDS);
    USER.remove();
    clock.advance(ofSeconds(1));
    last.get();
    assertThat(log).containsExactly("ada", "ada", "ada");
  }

  @Test
  void timersAndSleepsWorkThoughTheTimerThreadCannotStart() throws Exception {
    clock.refusesThreads = true;
    scheduler.schedule(logs("fired"), 0, SECONDS).get();
    Future<?> sleeper =
        scheduler.submit(
            () -> {
              Context.sleep(Duration.ofSeconds(1));
              return log.add("slept");
            });
    while (!sleeper.isDone()) {
      clock.advance(Duration.ofSeconds(1));
    }
    sleeper.get();
    assertThat(log).containsExactly("fired", "slept");
    assertThat(clock.threads).isEmpty();
  }
}
