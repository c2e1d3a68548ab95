package dev.baton.thread.diagnostics;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.computeFor;
import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.MessageLoop;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.SchedulerMXBean;
import dev.baton.SchedulerMetrics;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import dev.baton.thread.Unwatched;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsTest {
  private static final long MILLISECOND = 1_000_000;

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Test
  void countsTasksAndForks() {
    Scheduler scheduler = fixtures.createUnwatched(1);
    for (int task = 0; task < 500; task++) {
      scheduler.execute(() -> {});
    }
    scheduler.invoke(
        () -> {
          for (int fork = 0; fork < 1_000; fork++) {
            try (TaskGroup group = TaskGroup.open()) {
              group.run(() -> {});
              group.await();
            }
          }
          return 0;
        });
    eventually(() -> scheduler.metrics().parks() > 0);
    scheduler.close();

    assertThat(scheduler.metrics().tasksRun()).isEqualTo(501);
    assertThat(scheduler.metrics().tasksForked()).isEqualTo(1_000);
    assertThat(scheduler.metrics().queuedTasks()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void tellsStealsWithinANodeFromThoseAcrossNodes(int nodes) {
    Scheduler scheduler =
        fixtures.create(new Unwatched(nodes, 2 / nodes), SchedulerPolicy.builder());
    Fixtures.haveOneForkStolen(scheduler);

    SchedulerMetrics metrics = scheduler.metrics();
    assertThat(metrics.localSteals()).isEqualTo(2 - nodes);
    assertThat(metrics.remoteSteals()).isEqualTo(nodes - 1);
  }

  @Test
  void chargesBusyTimeAndQueueDelayToTheRightGroups() throws InterruptedException {
    Scheduler scheduler = fixtures.createUnwatched(1);
    ScheduleGroup slow = scheduler.createGroup("slow");
    ScheduleGroup quick = scheduler.createGroup("quick");
    CountDownLatch begun = new CountDownLatch(1);
    AtomicBoolean mayEnd = new AtomicBoolean();
    slow.execute(
        () -> {
          begun.countDown();
          computeUntil(mayEnd::get);
          scheduler.execute(() -> computeFor(30 * MILLISECOND));
        });
    begun.await();
    quick.execute(() -> {});
    quick.execute(() -> {});
    Thread.sleep(50);

    SchedulerMetrics during = scheduler.metrics();
    assertThat(during.activeProcessors()).isEqualTo(1);
    assertThat(during.group(slow.name()).orElseThrow().busyNanos()).isGreaterThan(50 * MILLISECOND);
    assertThat(during.group("quick").orElseThrow())
        .matches(group -> group.queuedTasks() == 2 && group.busyNanos() == 0)
        .matches(group -> group.waitingNanos() >= 50 * MILLISECOND);

    mayEnd.set(true);
    eventually(() -> scheduler.metrics().tasksRun() == 4);
    scheduler.close();
    SchedulerMetrics after = scheduler.metrics();
    assertThat(after.group(quick.name()).orElseThrow())
        .matches(group -> group.queueDelay().maxNanos() >= 50 * MILLISECOND)
        .matches(group -> group.waitingNanos() == 0);
    assertThat(after.group(slow.name()).orElseThrow().busyNanos())
        .as("with the task that it submitted")
        .isGreaterThan(80 * MILLISECOND);
  }

  @Test
  void aSampledTaskIsHandedBackAsItself() throws InterruptedException {
    Scheduler scheduler = fixtures.createUnwatched(1);
    CountDownLatch begun = new CountDownLatch(1);
    scheduler.execute(
        () -> {
          begun.countDown();
          computeUntil(() -> false);
        });
    begun.await();
    Runnable sampled = () -> {};
    scheduler.createGroup("fresh").execute(sampled);

    assertThat(scheduler.shutdownNow()).containsExactly(sampled);
  }

  @Test
  void keepsNoGroupAlive() {
    Scheduler scheduler = fixtures.create(1);
    awaitCollection(new WeakReference<>(scheduler.createGroup("passing")));
    eventually(
        () -> {
          System.gc();
          return scheduler.metrics().group("passing").isEmpty();
        });
  }

  @Test
  void theBeanShowsEveryMetricUntilTermination() throws Exception {
    Scheduler scheduler = fixtures.create(1, SchedulerPolicy.builder().name("a,b=\"c\"*"));
    scheduler.schedule(() -> {}, 1, MILLISECONDS).get();
    MessageLoop loop = scheduler.createLoop("screen");
    loop.postDelayed(() -> {}, Duration.ofHours(1), null);
    ObjectName name = scheduler.registerMBean();
    assertThat(scheduler.registerMBean()).isNotEqualTo(name);
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();

    for (RecordComponent metric : SchedulerMetrics.class.getRecordComponents()) {
      String attribute =
          Character.toUpperCase(metric.getName().charAt(0)) + metric.getName().substring(1);
      assertThat(server.getAttribute(name, attribute)).isNotNull();
    }
    SchedulerMXBean bean = JMX.newMXBeanProxy(server, name, SchedulerMXBean.class);
    assertThat(bean.getTimerLateness().count()).isEqualTo(1);
    assertThat(bean.getLoops()).containsExactly(new SchedulerMetrics.Loop(loop.name(), 1));
    assertThat(bean.getGroups())
        .extracting(SchedulerMetrics.Group::name)
        .containsExactly("default");
    assertThat(bean.dump()).contains("loop screen: 1 pending");

    scheduler.close();
    eventually(() -> !server.isRegistered(name));
  }
}
