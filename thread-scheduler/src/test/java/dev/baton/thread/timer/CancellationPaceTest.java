package dev.baton.thread.timer;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Cancelled timers cannot pile up without bound while the timer thread is held up. */
class CancellationPaceTest {
  private static final int MOST_PILED_UP = 32_768;

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final ManualClock clock = new ManualClock();
  private final Scheduler scheduler =
      fixtures.create(clock.environment(1), SchedulerPolicy.builder());
  private final AtomicInteger cancelled = new AtomicInteger();

  private void churn() {
    Future<?> older = scheduler.schedule(() -> {}, 1, HOURS);
    while (cancelled.get() < 2 * MOST_PILED_UP) {
      Future<?> newer = scheduler.schedule(() -> {}, 1, HOURS);
      cancelled.incrementAndGet();
      older.cancel(false);
      older = newer;
    }
  }

  @Test
  void aCancellerWaitsForTheTimerThread() throws Exception {
    CountDownLatch heldUp = new CountDownLatch(1);
    CountDownLatch end = new CountDownLatch(1);
    clock.timers.start(
        0,
        () -> {
          heldUp.countDown();
          awaitUninterruptibly(end);
        });
    heldUp.await();
    CompletableFuture<?> churning = CompletableFuture.runAsync(this::churn);
    try {
      eventually(() -> cancelled.get() >= MOST_PILED_UP);
      assertThatThrownBy(() -> churning.get(100, MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
      assertThat(cancelled).hasValue(MOST_PILED_UP);
    } finally {
      end.countDown();
    }
    churning.get();
  }

  @Test
  void theTimerThreadDoesNotWaitForItself() throws Exception {
    CompletableFuture.runAsync(this::churn, churn -> clock.timers.start(0, churn)).get();
    assertThat(cancelled).hasValue(2 * MOST_PILED_UP);
  }
}
