package dev.baton.thread.sharing;

import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Location;
import dev.baton.Parallel;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.thread.Environment;
import dev.baton.thread.Fixtures;
import dev.baton.thread.Unwatched;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real schedulers share made-up machines. Exact shares are tested in simulated time. */
class SharingTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private ResourceManager machine = Fixtures.machine(1, 4);

  private Scheduler create(SchedulerPolicy.Builder policy) {
    return fixtures.create(new Environment(machine), policy);
  }

  private Scheduler create() {
    return create(SchedulerPolicy.builder());
  }

  private static int active(Scheduler scheduler) {
    return scheduler.metrics().activeProcessors();
  }

  /** Returns once that many tasks are computing at the same moment. */
  private static void runTogether(Executor executor, int count) throws InterruptedException {
    AtomicInteger arrived = new AtomicInteger();
    CountDownLatch done = new CountDownLatch(count);
    for (int i = 0; i < count; i++) {
      executor.execute(
          () -> {
            arrived.incrementAndGet();
            Fixtures.computeUntil(() -> arrived.get() == count);
            done.countDown();
          });
    }
    done.await();
  }

  @Test
  void ofSeventeenSchedulersALoneBusyOneGetsEveryCoreAndIdleOnesHoldNoThreads() throws Exception {
    List<Scheduler> all = new ArrayList<>();
    for (int i = 0; i < 17; i++) {
      all.add(create(SchedulerPolicy.builder().keepAlive(Duration.ofMillis(20))));
    }
    assertThat(all).allMatch(scheduler -> scheduler.metrics().contexts() == 0);
    runTogether(all.get(0), 4);
    runTogether(all.get(16), 4);
    eventually(() -> all.stream().allMatch(scheduler -> scheduler.metrics().contexts() == 0));
  }

  @Test
  void seventeenBusySchedulersTakeTurnsWithinTheBudget() {
    machine = Fixtures.machine(1, 2);
    List<Scheduler> all = new ArrayList<>();
    List<Load> loads = new ArrayList<>();
    for (int i = 0; i < 17; i++) {
      all.add(create());
      loads.add(new Load(all.get(i), 4));
    }
    loads.forEach(load -> load.awaitMore(20));
    // Not always: a worker that the system has preempted answers late, and so causes an overshoot.
    eventually(() -> all.stream().mapToInt(SharingTest::active).sum() == 2);
    loads.forEach(load -> load.awaitMore(20));
    loads.forEach(Load::close);
  }

  @Test
  void urgentWorkRegainsItsShareWhileBatchWorkKeepsItsMinimum() throws Exception {
    Scheduler urgent = create(SchedulerPolicy.builder().weight(1_000));
    Scheduler batch = create(SchedulerPolicy.builder().minConcurrency(1));
    runTogether(urgent, 4);
    try (Load batchLoad = new Load(batch, 16)) {
      eventually(() -> active(batch) == 4);
      try (Load unused = new Load(urgent, 16)) {
        eventually(() -> active(urgent) == 3 && active(batch) == 1);
        batchLoad.awaitMore(200);
      }
      eventually(() -> active(batch) == 4);
    }
  }

  @Test
  void aHeartbeatRunsBesideAFlood() throws Exception {
    machine = Fixtures.machine(1, 2);
    Scheduler control = create();
    Scheduler search = create(SchedulerPolicy.builder().weight(100));
    try (Load unused = new Load(search, 16)) {
      for (int beat = 0; beat < 10; beat++) {
        eventually(() -> active(search) == 2);
        assertThat(control.submit(() -> "beat").get()).isEqualTo("beat");
      }
    }
  }

  @Test
  void coresAreRecalledInTheMiddleOfAForkJoinTree() throws Exception {
    assertRecalledDuring(stop -> joinTree(60, stop));
  }

  @Test
  void coresAreRecalledInTheMiddleOfNestedTaskGroups() throws Exception {
    assertRecalledDuring(stop -> groupTree(60, stop));
  }

  @Test
  void coresAreRecalledInTheMiddleOfALoop() throws Exception {
    assertRecalledDuring(
        stop ->
            Parallel.forRange(
                0,
                10_000_000,
                index -> {
                  if (!stop.getAsBoolean()) {
                    Load.chore();
                  }
                }));
  }

  private interface EndlessWork {
    void runUntil(BooleanSupplier stop);
  }

  private void assertRecalledDuring(EndlessWork work) throws Exception {
    machine = Fixtures.machine(1, 2);
    Scheduler first = create();
    Scheduler second = create();
    AtomicBoolean stop = new AtomicBoolean();
    Future<?> endless = first.submit(() -> work.runUntil(stop::get));
    eventually(() -> active(first) == 2);
    try (Load load = new Load(second, 4)) {
      load.awaitMore(10);
      eventually(() -> active(first) == 1 && active(second) == 1);
    }
    eventually(() -> active(first) == 2);
    stop.set(true);
    endless.get();
  }

  private static int joinTree(int depth, BooleanSupplier stop) {
    if (depth == 0 || stop.getAsBoolean()) {
      return 0;
    }
    return Parallel.join(
        () -> joinTree(depth - 1, stop), () -> joinTree(depth - 1, stop), Integer::sum);
  }

  private static void groupTree(int depth, BooleanSupplier stop) {
    if (depth > 0 && !stop.getAsBoolean()) {
      try (TaskGroup group = TaskGroup.open()) {
        group.run(() -> groupTree(depth - 1, stop));
        groupTree(depth - 1, stop);
        group.await();
      }
    }
  }

  @Test
  void aSchedulerRunsAsOvershootBesideChoresThatNeverEnd() throws Exception {
    machine = Fixtures.machine(1, 1);
    Scheduler hog = fixtures.create(new Unwatched(machine), SchedulerPolicy.builder());
    Scheduler other = create();
    AtomicBoolean stop = new AtomicBoolean();
    CountDownLatch started = new CountDownLatch(1);
    hog.execute(
        () -> {
          started.countDown();
          Fixtures.computeUntil(stop::get);
        });
    started.await();
    other.submit(() -> stop.set(true)).get();
    assertThat(other.metrics().overshoots()).isPositive();
  }

  @Test
  void workersBeyondALoweredLimitHandOverTheirQueuesAndStopUsingCpu() {
    machine = Fixtures.machine(1, 8);
    Scheduler scheduler = create();
    Set<Thread> workers = ConcurrentHashMap.newKeySet();
    Runnable chore =
        () -> {
          workers.add(Thread.currentThread());
          Load.chore();
        };
    // Closing the load waits for every chain, so none may be left in a retired worker's queue.
    try (Load load = new Load(scheduler, 64, chore)) {
      eventually(() -> workers.size() >= 8);
      scheduler.setConcurrencyLimits(0, 1);
      assertThat(scheduler.virtualProcessorCount()).isEqualTo(1);
      eventually(() -> active(scheduler) == 1);
      List<Thread> watched = List.copyOf(workers);
      eventually(
          () -> {
            long[] before = watched.stream().mapToLong(SharingTest::cpuNanos).toArray();
            load.awaitMore(200);
            int used = 0;
            for (int i = 0; i < before.length; i++) {
              used += cpuNanos(watched.get(i)) > before[i] ? 1 : 0;
            }
            return used <= 1;
          });

      scheduler.setConcurrencyLimits(0, 3);
      eventually(() -> active(scheduler) == 3);
    }
  }

  @Test
  void idleNodesHelpWithWorkThatPrefersAnother() throws Exception {
    machine = Fixtures.machine(2, 2);
    ScheduleGroup group = create().createGroup("near", Location.node(1));
    runTogether(group, 4);
  }

  @Test
  void aSubscribedThreadTakesACoreAndAClosedSchedulerReturnsItsOwn() {
    Scheduler fixed = create(SchedulerPolicy.builder().progressFeedback(false).maxConcurrency(2));
    Scheduler scheduler = create();
    try (Load unused = new Load(scheduler, 16)) {
      eventually(() -> active(scheduler) == 2);
      try (ResourceManager.Subscription unusedToo = machine.subscribeCurrentThread()) {
        eventually(() -> active(scheduler) == 1);
      }
      fixed.close();
      eventually(() -> active(scheduler) == 4);
    }
  }

  @Test
  void minimumsAndTheOversubscriptionFactorGoBeyondTheCores() throws Exception {
    machine = Fixtures.machine(1, 2);
    runTogether(create(SchedulerPolicy.builder().minConcurrency(5)), 5);
    runTogether(create(SchedulerPolicy.builder().oversubscriptionFactor(2)), 4);
  }

  private static long cpuNanos(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
  }
}
