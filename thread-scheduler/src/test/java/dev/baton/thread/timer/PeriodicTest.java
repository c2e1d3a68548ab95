package dev.baton.thread.timer;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Cadence;
import dev.baton.Cadence.OnFailure;
import dev.baton.Cadence.OnMissed;
import dev.baton.PeriodicTask;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodicTest extends OnManualClock {
  private static final Cadence EVERY_SECOND = Cadence.every(ofSeconds(1));

  private final AtomicInteger runs = new AtomicInteger();

  @Test
  void aFixedRateKeepsToItsTimesAndAFixedDelayCountsFromTheEnd() {
    ScheduledFuture<?> rate = scheduler.scheduleAtFixedRate(logs("rate"), 1, 10, SECONDS);
    ScheduledFuture<?> delay = scheduler.scheduleWithFixedDelay(logs("delay"), 1, 10, SECONDS);
    advance(ofSeconds(4));
    assertThat(log).containsExactly("rate", "delay");
    assertThat(rate.getDelay(SECONDS)).isEqualTo(7);
    assertThat(delay.getDelay(SECONDS)).isEqualTo(10);
    assertThat(rate.isDone()).isFalse();
  }

  @Test
  void theJdkFaceCatchesUp() {
    ScheduledFuture<?> task = scheduler.scheduleAtFixedRate(runs::incrementAndGet, 1, 1, SECONDS);
    clock.advance(ofMinutes(1));
    eventually(() -> task.getDelay(SECONDS) > 0);
    assertThat(runs).hasValue(60);
  }

  @ParameterizedTest
  @CsvSource({"CATCH_UP, 600, 0", "RUN_ONCE, 1, 599", "SKIP, 0, 600"})
  void afterAPause(OnMissed choice, int expectedRuns, int expectedMissed) {
    PeriodicTask task = scheduler.repeat(EVERY_SECOND.onMissed(choice), runs::incrementAndGet);
    clock.advance(ofMinutes(10).plusMillis(300));
    eventually(() -> task.getDelay(MILLISECONDS) == 700);
    assertThat(runs).hasValue(expectedRuns);
    assertThat(task.runs()).isEqualTo(expectedRuns);
    assertThat(task.missedRuns()).isEqualTo(expectedMissed);
    advance(ofMillis(700));
    eventually(() -> runs.get() == expectedRuns + 1);
  }

  @Test
  void skippingLeavesOutTimesThatPassDuringARun() {
    PeriodicTask task =
        scheduler.repeat(EVERY_SECOND.onMissed(OnMissed.SKIP), () -> clock.advance(ofMillis(2500)));
    advance(ofSeconds(1));
    assertThat(task.getDelay(MILLISECONDS)).isEqualTo(500);
    assertThat(task.missedRuns()).isEqualTo(2);
  }

  @Test
  void skippingDoesNotStarveATaskThatIsAlwaysLate() {
    PeriodicTask task = scheduler.repeat(EVERY_SECOND.onMissed(OnMissed.SKIP), () -> {});
    for (int pause = 0; pause < 4; pause++) {
      advance(ofSeconds(5));
    }
    assertThat(task.runs()).isEqualTo(2);
    assertThat(task.missedRuns()).isEqualTo(18);
  }

  @Test
  void theJdkFaceStopsOnAFailureAndReportsIt() {
    ScheduledFuture<?> task = scheduler.scheduleAtFixedRate(failsIn(3, 3), 10, 10, MILLISECONDS);
    for (int beat = 0; beat < 5; beat++) {
      advance(ofMillis(10));
    }
    assertThat(runs).hasValue(3);
    assertThatThrownBy(task::get).isInstanceOf(ExecutionException.class).hasRootCauseMessage("3");
    assertThat(fixtures.uncaught).extracting(Throwable::getMessage).containsExactly("3");
    fixtures.uncaught.clear();
  }

  @Test
  void byDefaultAFailureIsReportedAndTheTaskGoesOn() {
    PeriodicTask task = scheduler.repeat(EVERY_SECOND, failsIn(1, 2));
    for (int beat = 0; beat < 3; beat++) {
      advance(ofSeconds(1));
    }
    assertThat(task.runs()).isEqualTo(3);
    assertThat(fixtures.uncaught).extracting(Throwable::getMessage).containsExactly("1", "2");
    fixtures.uncaught.clear();
  }

  @Test
  void backingOffDoublesTheWaitUntilASuccess() {
    PeriodicTask task = scheduler.repeat(EVERY_SECOND.onFailure(OnFailure.BACK_OFF), failsIn(1, 7));
    for (int seconds : new int[] {1, 2, 4, 8, 16, 32, 64, 64, 1}) {
      assertThat(task.getDelay(SECONDS)).isEqualTo(seconds);
      advance(ofSeconds(seconds));
    }
    assertThat(fixtures.uncaught).hasSize(7);
    fixtures.uncaught.clear();
  }

  @Test
  void cancellingStopsItAndFreesIt() {
    WeakReference<Runnable> body = repeatAndCancel();
    awaitCollection(body);
    advance(ofSeconds(5));
    assertThat(log).containsExactly("ran");
  }

  private WeakReference<Runnable> repeatAndCancel() {
    Runnable body = logs("ran");
    PeriodicTask task = scheduler.repeat(EVERY_SECOND, body);
    advance(ofSeconds(1));
    assertThat(task.cancel(false)).isTrue();
    return new WeakReference<>(body);
  }

  @Test
  void cancellingInterruptsARunAndThereIsNoOther() throws InterruptedException {
    CountDownLatch started = new CountDownLatch(1);
    PeriodicTask task =
        scheduler.repeat(
            EVERY_SECOND.startingAfter(Duration.ZERO),
            () -> {
              started.countDown();
              computeUntil(() -> false);
            });
    started.await();
    assertThat(task.cancel(true)).isTrue();
    advance(ofSeconds(5));
    assertThat(task.runs()).isOne();
  }

  @Test
  void anyPositivePeriodIsSafeAndNoOtherIsAccepted() {
    ScheduledFuture<?> task = scheduler.scheduleAtFixedRate(logs("once"), -1, Long.MAX_VALUE, DAYS);
    advance(ofSeconds(1));
    advance(ofSeconds(1));
    assertThat(log).containsExactly("once");
    assertThat(task.getDelay(DAYS)).isGreaterThan(200 * 365);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scheduler.scheduleAtFixedRate(logs("a"), 0, 0, SECONDS));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scheduler.scheduleWithFixedDelay(logs("a"), 0, -1, SECONDS));
  }

  private Runnable failsIn(int firstRun, int lastRun) {
    return () -> {
      int run = runs.incrementAndGet();
      if (run >= firstRun && run <= lastRun) {
        throw new IllegalStateException(Integer.toString(run));
      }
    };
  }
}
