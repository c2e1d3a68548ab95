package dev.baton.thread.diagnostics;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.TaskMetrics;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The figures against what the tests know to be true. Each sleep only sets a lower bound. */
class TaskMetricsTest {
  private static final long MILLISECOND = 1_000_000;

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final AtomicBoolean mayEnd = new AtomicBoolean();

  private void occupy(Scheduler scheduler) throws InterruptedException {
    CountDownLatch begun = new CountDownLatch(1);
    scheduler.execute(
        () -> {
          begun.countDown();
          computeUntil(mayEnd::get);
        });
    begun.await();
  }

  private static List<Long> outcomes(TaskMetrics metrics) {
    return List.of(metrics.tasksRejected(), metrics.tasksFailed(), metrics.tasksCancelled());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, SchedulerPolicy.UNLIMITED})
  void aBurstShowsInTheBacklogAndTheDelayWhetherHeldOrQueued(int maxInFlight)
      throws InterruptedException {
    Scheduler scheduler =
        fixtures.createUnwatched(1, SchedulerPolicy.builder().maxInFlight(maxInFlight));
    occupy(scheduler);
    Thread.sleep(20); // Whatever this thread submitted in other tests is long past.
    scheduler.createGroup("other").execute(() -> {});
    ScheduleGroup orders = scheduler.createGroup("orders");
    for (int task = 0; task < 1_000; task++) {
      boolean slow = task == 500;
      orders.execute(() -> Fixtures.computeFor(slow ? 60 * MILLISECOND : 0));
    }
    Thread.sleep(20);

    SchedulerMetrics during = scheduler.metrics();
    assertThat(during.queuedTasks()).isEqualTo(1_001);
    assertThat(during.group("orders").orElseThrow().queuedTasks()).isEqualTo(1_000);
    assertThat(during.group("orders").orElseThrow().waitingNanos()).isGreaterThan(20 * MILLISECOND);

    mayEnd.set(true);
    scheduler.close();
    TaskMetrics after = scheduler.metrics().group(orders.name()).orElseThrow();
    // The first task's wait is not the worst: those behind the slow one waited for that too.
    assertThat(after.queueDelay().maxNanos()).isGreaterThan(80 * MILLISECOND);
    assertThat(after.queueDelay().countAtMost(20 * MILLISECOND)).isZero();
    assertThat(after.queueDelay().count())
        .isBetween(750L, 1_000L)
        .isEqualTo(after.runTime().count());
    assertThat(after.waitingNanos()).isZero();
  }

  @Test
  void tasksThatAWorkerQueuesForItselfAreWeightedToo() {
    Scheduler scheduler = fixtures.createUnwatched(1);
    CountDownLatch done = new CountDownLatch(20_000);
    scheduler.execute(
        () -> {
          for (int task = 0; task < 20_000; task++) {
            scheduler.execute(done::countDown);
          }
        });
    eventually(() -> done.getCount() == 0);
    scheduler.close();
    // The tasks after the last sample are not counted yet.
    assertThat(scheduler.metrics().runTime().count()).isBetween(15_000L, 20_001L);
  }

  @Test
  void aTaskWhoseSubmitterWaitsForRoomIsInTheBacklog() throws InterruptedException {
    Scheduler scheduler = fixtures.create(1, SchedulerPolicy.builder().maxInFlight(1).maxQueued(1));
    occupy(scheduler);
    scheduler.execute(() -> {});
    Thread submitter = new Thread(() -> scheduler.execute(() -> {}));
    submitter.start();
    eventually(() -> scheduler.metrics().queuedTasks() == 2);

    mayEnd.set(true);
    submitter.join();
    scheduler.close();
    assertThat(scheduler.metrics().queuedTasks()).isZero();
  }

  @Test
  void aTaskThatWasCancelledIsNotTheOldest() throws InterruptedException {
    Scheduler scheduler = fixtures.create(1, SchedulerPolicy.builder().maxInFlight(1));
    occupy(scheduler);
    ScheduleGroup orders = scheduler.createGroup("orders");
    Future<?> first = orders.submit(() -> {});
    Thread.sleep(20);
    first.cancel(false);
    long before = System.nanoTime();
    orders.execute(() -> {});

    assertThat(scheduler.metrics().waitingNanos()).isLessThanOrEqualTo(System.nanoTime() - before);
    mayEnd.set(true);
  }

  /** The task keeps its seat while it sleeps, or loses it and computes on without one. */
  @Tag("platform-contexts")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void busyTimeIsWhatATaskComputedAndRunTimeAllOfIt(boolean revoked) throws Exception {
    Scheduler scheduler = fixtures.create(1);
    scheduler.metrics(); // Otherwise only Linux tells the CPU time.
    ScheduleGroup sleepy = scheduler.createGroup("sleepy");
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch wake = new CountDownLatch(1);
    AtomicLong computed = new AtomicLong();
    Future<?> task =
        sleepy.submit(
            () -> {
              begun.countDown();
              wake.await();
              long start = cpuNanos();
              computeUntil(() -> cpuNanos() - start > 20 * MILLISECOND);
              computed.set(cpuNanos());
              return 0;
            });
    begun.await();
    if (revoked) {
      scheduler.submit(() -> {}).get();
    }
    Thread.sleep(150);
    wake.countDown();
    task.get();
    scheduler.close();

    TaskMetrics after = scheduler.metrics().group(sleepy.name()).orElseThrow();
    assertThat(after.busyNanos()).isBetween(20 * MILLISECOND, computed.get() + 100 * MILLISECOND);
    assertThat(after.runTime().maxNanos()).isGreaterThan(170 * MILLISECOND);
  }

  private static long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  @Test
  void countsRejectedFailedAndCancelledTasksInTheirGroups() throws Exception {
    Scheduler scheduler = fixtures.createUnwatched(1);
    ScheduleGroup failing = scheduler.createGroup("failing");
    Runnable failure =
        () -> {
          throw new IllegalStateException("planned");
        };
    failing.execute(failure);
    assertThatThrownBy(failing.submit(failure)::get).hasRootCauseMessage("planned");
    eventually(() -> fixtures.uncaught.size() == 1);
    fixtures.uncaught.clear();

    occupy(scheduler);
    ScheduleGroup bounded =
        scheduler.createGroup(
            GroupPolicy.named("bounded").maxInFlight(1).maxQueued(3).queueTimeout(Duration.ZERO));
    Future<?> unwanted = bounded.submit(() -> {});
    bounded.execute(() -> {});
    Future<?> dropped = bounded.submit(() -> {});
    assertThatThrownBy(() -> bounded.execute(() -> {}))
        .isInstanceOf(RejectedExecutionException.class);
    unwanted.cancel(false);
    bounded.cancel();
    assertThat(dropped).isCancelled();
    scheduler.schedule(() -> {}, 1, HOURS).cancel(false);
    failing.execute(() -> {});
    scheduler.shutdownNow();
    assertThatThrownBy(() -> scheduler.execute(() -> {}))
        .isInstanceOf(RejectedExecutionException.class);
    scheduler.close();

    SchedulerMetrics metrics = scheduler.metrics();
    assertThat(outcomes(metrics.group(failing.name()).orElseThrow())).containsExactly(0L, 2L, 1L);
    assertThat(outcomes(metrics.group(bounded.name()).orElseThrow())).containsExactly(1L, 0L, 3L);
    assertThat(outcomes(metrics)).containsExactly(2L, 2L, 4L);
  }

  @Test
  void aSchedulersTotalsOutliveItsGroups() {
    Scheduler scheduler = fixtures.create(1);
    awaitCollection(new WeakReference<>(rejectOneTask(scheduler)));
    assertThat(scheduler.metrics().group("passing")).isEmpty();
    assertThat(scheduler.metrics().tasksRejected()).isOne();
  }

  private static ScheduleGroup rejectOneTask(Scheduler scheduler) {
    ScheduleGroup group = scheduler.createGroup("passing");
    group.cancel();
    assertThatThrownBy(() -> group.execute(() -> {}))
        .isInstanceOf(RejectedExecutionException.class);
    return group;
  }
}
