package program;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Cadence;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.PeriodicTask;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.testkit.ScheduleTest;
import dev.baton.testkit.TestScheduler;
import java.time.Duration;
import java.util.Date;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

class VirtualTimeTest {
  @Test
  void aDayOfSecondsIsExact() {
    TestScheduler.replay(
        0,
        scheduler -> {
          PeriodicTask task =
              scheduler.repeat(
                  Cadence.every(Duration.ofSeconds(1)).startingAfter(Duration.ofSeconds(1)),
                  () -> {});
          scheduler.advance(Duration.ofDays(1));
          assertThat(task.runs()).isEqualTo(86_400);
          assertThat(scheduler.clock().instant()).isEqualTo("2000-01-02T00:00:00Z");
        });
  }

  @ScheduleTest(seeds = 10)
  @SuppressWarnings({"JavaUtilDate", "WaitNotInLoop"})
  void everyTimeoutFollowsTheClock(TestScheduler scheduler) throws Exception {
    Duration hour = Duration.ofHours(1);
    Lock lock = Locks.newLock();
    Context.sleep(hour);
    assertThat(new Event().await(hour)).isFalse();
    assertThatThrownBy(() -> scheduler.schedule(() -> {}, 2, HOURS).get(1, HOURS))
        .isInstanceOf(TimeoutException.class);
    PlantedBug.locked(
        lock,
        () -> {
          assertThat(scheduler.submit(() -> lock.tryLock(1, HOURS)).get()).isFalse();
          assertThat(
                  lock.newCondition().awaitUntil(Date.from(scheduler.clock().instant().plus(hour))))
              .isFalse();
        });
    try (TaskGroup group = TaskGroup.open()) {
      group.cancelAfter(hour);
      group.run(() -> new Event().await());
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    }
    assertThat(scheduler.ticker().read()).isEqualTo(hour.multipliedBy(6).toNanos());
  }

  @Test
  void theTestMovesItByHandFromOutside() {
    try (TestScheduler scheduler = TestScheduler.withSeed(7)) {
      Future<String> timer = scheduler.invoke(() -> scheduler.schedule(() -> "rang", 10, SECONDS));
      scheduler.advance(Duration.ofSeconds(10).minusNanos(1));
      assertThat(timer).isNotDone();
      scheduler.advance(Duration.ofNanos(1));
      assertThat(timer).isDone();
      assertThatThrownBy(() -> scheduler.advance(Duration.ofSeconds(-1)))
          .hasMessageContaining("allowed: zero or longer");
      assertThatThrownBy(() -> scheduler.advance(Duration.ofDays(200_000)))
          .hasMessageContaining("292 years");
    }
  }

  @ScheduleTest(seeds = 10)
  void aSchedulerThatTheTestCreatesHasTheSameClock(TestScheduler scheduler) throws Exception {
    try (Scheduler own = Scheduler.create(SchedulerPolicy.serial())) {
      assertThat(own.schedule(() -> scheduler.ticker().read(), 1, HOURS).get())
          .isEqualTo(HOURS.toNanos(1));
    }
  }
}
