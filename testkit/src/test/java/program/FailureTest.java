package program;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.baton.Cadence;
import dev.baton.Cancellation;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.Parallel;
import dev.baton.Partitioner;
import dev.baton.testkit.ScheduleFailure;
import dev.baton.testkit.TestScheduler;
import dev.baton.testkit.TestScheduler.Scenario;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

/** What fails a test, and what the failure says. */
class FailureTest {
  private static ScheduleFailure failureOf(Scenario test) {
    return catchThrowableOfType(ScheduleFailure.class, () -> TestScheduler.explore(100, test));
  }

  @Test
  void aDeadlockSaysWhoWaitsForWhatAndWhere() {
    assertThat(
            failureOf(
                    scheduler -> {
                      Lock lock = Locks.newLock();
                      PlantedBug.locked(lock, () -> scheduler.submit(lock::lock).get());
                    })
                .getMessage())
        .startsWith("Deadlock")
        .containsPattern(
            "the test waits for future, and so for task 1, in get\\(\\) at .*FailureTest.java:\\d+")
        .contains("task 1 waits for lock, and so for the test");
  }

  @Test
  void aFailedScheduleUnwindsItsTasks() {
    AtomicInteger unwound = new AtomicInteger();
    assertThat(
            failureOf(
                scheduler ->
                    Parallel.forRange(
                        0,
                        3,
                        Partitioner.concurrently(3),
                        index -> {
                          try {
                            new Event().await();
                          } finally {
                            unwound.incrementAndGet();
                          }
                        })))
        .hasMessageStartingWith("Deadlock");
    assertThat(unwound).hasValue(3);
  }

  @Test
  void anExceptionMustBeSeen() {
    IllegalStateException lost = new IllegalStateException("lost");
    Runnable failing =
        () -> {
          throw lost;
        };
    assertThat(failureOf(scheduler -> scheduler.execute(failing)))
        .hasMessageContaining("nobody saw")
        .hasCause(lost);
    assertThat(failureOf(scheduler -> assertThat(scheduler.submit(failing)).isNotNull()))
        .hasMessageContaining("nobody read")
        .hasCause(lost);
    assertThat(
            failureOf(
                scheduler -> assertThatThrownBy(scheduler.submit(failing)::get).hasCause(lost)))
        .isNull();
  }

  @Test
  void aSleepingTaskIsLeftRunningAndATimerIsNot() {
    assertThat(
            failureOf(
                scheduler ->
                    assertThat(
                            scheduler.submit(
                                () -> {
                                  Context.sleep(Duration.ofHours(1));
                                  return 0;
                                }))
                        .isNotDone()))
        .hasMessageContaining("left tasks running")
        .hasMessageContaining("task 1 waits for the end of a sleep in sleep()");
    assertThat(
            failureOf(
                scheduler -> assertThat(scheduler.schedule(() -> 0, 1, HOURS).isDone()).isFalse()))
        .isNull();
  }

  @Test
  void anEndlessScheduleStopsAtTheLimit() {
    Object monitor = new Object();
    List<Scenario> endless =
        List.of(
            scheduler -> {
              while (true) {
                Context.yieldNow();
              }
            },
            scheduler -> {
              synchronized (monitor) {
                while (true) {
                  Cancellation.check();
                }
              }
            },
            scheduler -> scheduler.repeat(Cadence.every(Duration.ofSeconds(1)), () -> {}).get());
    for (Scenario test : endless) {
      assertThat(
              failureOf(
                  scheduler -> {
                    scheduler.setStepLimit(500);
                    test.run(scheduler);
                  }))
          .hasMessageStartingWith("The schedule did not end within 500 steps");
    }
  }

  @Test
  void invokeThrowsTheTasksOwnExceptionWithTheSeed() {
    try (TestScheduler scheduler = TestScheduler.withSeed(7)) {
      assertThatThrownBy(() -> scheduler.run(() -> Integer.parseInt("x")))
          .isInstanceOf(NumberFormatException.class)
          .satisfies(
              thrown ->
                  assertThat(thrown.getSuppressed()[0])
                      .hasMessageContaining("TestScheduler.withSeed(7)"));
      assertThat(scheduler.invoke(() -> "still open")).isEqualTo("still open");
    }
  }

  @Test
  void workFromOutsideARunIsRefused() {
    try (TestScheduler scheduler = TestScheduler.withSeed(7)) {
      assertThatThrownBy(() -> scheduler.execute(() -> {}))
          .hasMessageContaining("inside its run() or invoke()");
    }
  }

  @Test
  void aJdkLatchEndsReplayAndNotTheTest() {
    try (TestScheduler scheduler = TestScheduler.withSeed(7)) {
      scheduler.run(
          () -> {
            CountDownLatch latch = new CountDownLatch(1);
            Future<?> unused = scheduler.schedule(latch::countDown, 1, HOURS);
            latch.await();
          });
      assertThat(scheduler.whyNotReplayable().orElseThrow())
          .startsWith("the test blocked outside Baton in await() at program.FailureTest");
    }
  }

  @Test
  void aSocketThatNobodyCallsFailsTheTest() throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        TestScheduler scheduler = TestScheduler.withSeed(7)) {
      scheduler.setPatience(Duration.ofMillis(200));
      assertThatThrownBy(() -> scheduler.invoke(() -> server.accept()))
          .hasMessageContaining("blocked for 200 ms of real time")
          .hasMessageContaining("Seed 7 can no longer be replayed");
    }
  }

  @Test
  void aForeignThreadEndsReplayAndCanEndAWait() {
    try (TestScheduler scheduler = TestScheduler.withSeed(7)) {
      scheduler.run(
          () -> {
            Event done = new Event();
            Thread foreign = new Thread(() -> scheduler.execute(done::set), "foreign");
            foreign.start();
            foreign.join(30_000);
            done.await();
          });
      assertThat(scheduler.whyNotReplayable()).isPresent();
    }
  }
}
