package dev.baton.thread.diagnostics;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.MessageLoop;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.SchedulerMXBean;
import dev.baton.SchedulerMetrics;
import dev.baton.TaskGroup;
import dev.baton.internal.DelayMeter;
import dev.baton.internal.Histogram;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import dev.baton.thread.Unwatched;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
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
          scheduler.execute(
              () ->
                  computeUntil(
                      () ->
                          scheduler.metrics().group("slow").orElseThrow().busyNanos()
                              > 80 * MILLISECOND));
        });
    begun.await();
    quick.execute(() -> {});
    quick.execute(() -> {});
    Thread.sleep(50);
    eventually(
        () -> scheduler.metrics().group("slow").orElseThrow().busyNanos() > 50 * MILLISECOND);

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

    for (RecordComponent metric : Snapshot.class.getRecordComponents()) {
      String attribute =
          Character.toUpperCase(metric.getName().charAt(0)) + metric.getName().substring(1);
      assertThat(server.getAttribute(name, attribute)).isNotNull();
    }
    SchedulerMXBean bean = JMX.newMXBeanProxy(server, name, SchedulerMXBean.class);
    assertThat(bean.getTimerLateness().getCount()).isEqualTo(1);
    assertThat(bean.getLoops())
        .singleElement()
        .matches(each -> each.getName().equals(loop.name()) && each.getBacklog() == 1);
    assertThat(bean.getGroups())
        .extracting(SchedulerMXBean.Group::getName)
        .containsExactly("default");
    CompositeData group = ((CompositeData[]) server.getAttribute(name, "Groups"))[0];
    for (RecordComponent metric : Snapshot.OfGroup.class.getRecordComponents()) {
      assertThat(group.get(metric.getName())).isNotNull();
    }
    assertThat(bean.dump()).contains("loop screen: 1 pending");

    scheduler.close();
    eventually(() -> !server.isRegistered(name));
  }

  @Test
  void theBeanChangesTheShareOfCores() {
    Scheduler scheduler = fixtures.create(4);
    SchedulerMXBean bean =
        JMX.newMXBeanProxy(
            ManagementFactory.getPlatformMBeanServer(),
            scheduler.registerMBean(),
            SchedulerMXBean.class);
    bean.setMinConcurrency(2);
    bean.setMaxConcurrency(3);
    bean.setWeight(7);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bean.setMaxConcurrency(1))
        .withMessageContaining("minConcurrency is 2");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bean.setWeight(0))
        .withMessageContaining("weight is 0");

    assertThat(scheduler.virtualProcessorCount()).isEqualTo(3);
    assertThat(List.of(bean.getMinConcurrency(), bean.getMaxConcurrency(), bean.getWeight()))
        .containsExactly(2, 3, 7);
  }

  @Test
  void aSystemPropertyOverridesThePolicyOfItsScheduler() {
    SchedulerPolicy policy = SchedulerPolicy.builder().name("overridden").weight(2).build();
    String property = "baton.schedulers.overridden.weight";
    System.setProperty(property, "5");
    try (Scheduler named = Scheduler.create(policy);
        Scheduler other = Scheduler.create(policy.toBuilder().name("other").build())) {
      assertThat(named.metrics().weight()).isEqualTo(5);
      assertThat(other.metrics().weight()).isEqualTo(2);
      assertThat(Scheduler.all()).endsWith(named, other);
      other.close();
      assertThat(Scheduler.all()).endsWith(named);
      System.setProperty(property, "heavy");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Scheduler.create(policy))
          .withMessageStartingWith("baton.schedulers.overridden: weight is \"heavy\"");
    } finally {
      System.clearProperty(property);
    }
  }

  @Test
  void aHistogramPutsEachTimeInItsBucket() {
    DelayMeter meter = new DelayMeter();
    for (long nanos :
        new long[] {0, 1_000, 1_001, 5 * MILLISECOND, 5 * MILLISECOND + 1, Long.MAX_VALUE}) {
      meter.add(nanos);
    }
    SchedulerMetrics.Delays times = meter.read();
    assertThat(
            LongStream.of(999, 1_000, 2_000, 5 * MILLISECOND, 10 * MILLISECOND, Long.MAX_VALUE)
                .map(times::countAtMost))
        .containsExactly(0L, 2L, 3L, 4L, 5L, 6L);
    assertThat(DoubleStream.of(0, 50, 51, 100).mapToLong(times::percentileNanos))
        .containsExactly(1_000L, 2_000L, 5 * MILLISECOND, Long.MAX_VALUE);
    assertThat(Histogram.sum(times, SchedulerMetrics.Delays.none())).isEqualTo(times);
    assertThat(Histogram.sum(times, times).totalNanos()).isEqualTo(Long.MAX_VALUE);
    assertThat(SchedulerMetrics.Delays.none().percentileNanos(99)).isZero();
  }

  @Test
  void theBeanChangesAGroupsPolicy() {
    Scheduler scheduler = fixtures.create(1);
    ScheduleGroup acme = scheduler.createGroup("acme");
    SchedulerMXBean bean =
        JMX.newMXBeanProxy(
            ManagementFactory.getPlatformMBeanServer(),
            scheduler.registerMBean(),
            SchedulerMXBean.class);
    bean.changeGroupWeight("acme", 3);
    bean.changeGroupLimits("acme", 4, 5);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bean.changeGroupWeight("acne", 2))
        .withMessageContaining("no group acne");

    assertThat(
            List.of(acme.policy().weight(), acme.policy().maxInFlight(), acme.policy().maxQueued()))
        .containsExactly(3, 4, 5);
    assertThat(bean.getGroups().get(0).getWeight()).isEqualTo(3);
  }
}
