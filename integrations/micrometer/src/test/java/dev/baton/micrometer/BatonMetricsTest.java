package dev.baton.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BatonMetricsTest {
  private final MockClock clock = new MockClock();
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
  private final BatonMetrics binder = new BatonMetrics();

  @AfterEach
  void unbind() {
    binder.close();
    assertThat(registry.getMeters()).isEmpty();
  }

  private static Scheduler create(String name) {
    return Scheduler.create(SchedulerPolicy.fixedPool(1).toBuilder().name(name).build());
  }

  private double read(String meter, String... tags) {
    clock.addSeconds(1);
    return registry.get(meter).tags(tags).meter().measure().iterator().next().getValue();
  }

  @Test
  void showsSchedulersAndGroupsFromBeforeAndAfterTheBinding() throws InterruptedException {
    try (Scheduler early = create("early")) {
      ScheduleGroup old = early.createGroup("old");
      binder.bindTo(registry);
      try (Scheduler late = create("late")) {
        ScheduleGroup orders = late.createGroup("orders");
        CountDownLatch ran = new CountDownLatch(2);
        old.execute(ran::countDown);
        orders.execute(ran::countDown);
        ran.await();

        assertThat(read("baton.group.queue.delay", "scheduler", "early", "group", old.name()))
            .isPositive();
        assertThat(read("baton.group.queue.delay.histogram", "group", orders.name(), "le", "+Inf"))
            .isPositive();
        assertThat(read("baton.tasks.run", "scheduler", "late")).isOne();
      }
    }
  }

  @Test
  void aTotalGoesOnWhenItsSchedulerIsReplaced() {
    binder.bindTo(registry);
    for (int round = 1; round <= 3; round++) {
      try (Scheduler scheduler = create("reborn")) {
        scheduler.execute(() -> {});
      }
      assertThat(read("baton.tasks.run", "scheduler", "reborn")).isEqualTo(round);
    }
  }

  @Test
  void sumsTheNamesBeyondItsLimit() {
    binder.bindTo(registry);
    ScheduleGroup[] groups = new ScheduleGroup[150];
    try (Scheduler scheduler = create("many")) {
      for (int index = 0; index < groups.length; index++) {
        groups[index] = scheduler.createGroup("request " + index);
        groups[index].execute(() -> {});
      }
      scheduler.close();
      assertThat(read("baton.group.queue.delay", "group", "other")).isGreaterThanOrEqualTo(51);
    } finally {
      Reference.reachabilityFence(groups);
    }
    assertThat(registry.get("baton.group.busy").tag("scheduler", "many").meters()).hasSize(101);
  }

  @Test
  void keepsNoSchedulerAlive() throws InterruptedException {
    binder.bindTo(registry);
    WeakReference<Scheduler> dropped = new WeakReference<>(create("dropped"));
    while (!dropped.refersTo(null)) {
      System.gc();
      Thread.sleep(1);
    }
    assertThat(read("baton.contexts", "scheduler", "dropped")).isZero();
  }
}
