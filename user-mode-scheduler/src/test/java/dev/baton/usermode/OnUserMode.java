package dev.baton.usermode;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Action;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import dev.baton.thread.Environment;
import dev.baton.thread.WatcherlessEnvironment;
import dev.baton.usermode.internal.UserModeFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/** Makes user-mode schedulers on made-up machines, and checks that each ends without a failure. */
abstract class OnUserMode {
  final List<Throwable> uncaught = new CopyOnWriteArrayList<>();

  final CountDownLatch hogging = new CountDownLatch(1);
  final AtomicBoolean released = new AtomicBoolean();

  private final List<Scheduler> schedulers = new CopyOnWriteArrayList<>();

  Scheduler create(int processors) {
    return create(Topology.uniform(1, processors), SchedulerPolicy.builder());
  }

  Scheduler create(Topology machine, SchedulerPolicy.Builder policy) {
    return create(new Environment(ResourceManager.of(machine)), policy);
  }

  /** One virtual processor, and so never more than one carrier. */
  Scheduler createUnwatched(SchedulerPolicy.Builder policy) {
    return create(new WatcherlessEnvironment(Topology.uniform(1, 1)), policy);
  }

  Scheduler create(Environment environment, SchedulerPolicy.Builder policy) {
    policy.uncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));
    Scheduler scheduler = new UserModeFactory().apply(policy, environment);
    schedulers.add(scheduler);
    return scheduler;
  }

  Runnable checked(Action body) {
    return () -> {
      try {
        body.run();
      } catch (Throwable failure) {
        uncaught.add(failure);
      }
    };
  }

  /** Keeps its carrier busy until the test releases it. */
  void hog() {
    hogging.countDown();
    while (!released.get()) {
      Thread.onSpinWait();
    }
  }

  static void eventually(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(Thread.currentThread().isInterrupted()).as("interrupted").isFalse();
      LockSupport.parkNanos(200_000);
    }
  }

  @AfterEach
  void schedulersEnd() throws InterruptedException {
    released.set(true);
    for (Scheduler scheduler : schedulers) {
      scheduler.shutdown();
      assertThat(scheduler.awaitTermination(20, SECONDS)).as("%s terminates", scheduler).isTrue();
    }
    assertThat(uncaught).isEmpty();
  }
}
