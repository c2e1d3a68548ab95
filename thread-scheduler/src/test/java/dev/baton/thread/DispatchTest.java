package dev.baton.thread;

import static dev.baton.thread.Fixtures.computeFor;
import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Event;
import dev.baton.Parallel;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.StampedLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What dispatch promises: nothing lost, nothing stranded, nothing starved, and isolated waits. */
@ParameterizedClass
@EnumSource(SchedulingProtocol.class)
class DispatchTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Parameter SchedulingProtocol protocol;

  @Test
  void runsEveryTaskExactlyOnceThroughEveryQueue() throws InterruptedException {
    Scheduler scheduler = fixtures.create(4, protocol);
    AtomicIntegerArray runs = new AtomicIntegerArray(100_000);
    CountDownLatch done = new CountDownLatch(runs.length());
    for (int parent = 0; parent < 100; parent++) {
      int first = parent * 1_000;
      Executor target = parent % 3 == 0 ? scheduler.createGroup("group") : scheduler;
      target.execute(
          () -> {
            for (int index = first; index < first + 1_000; index++) {
              int own = index;
              target.execute(
                  () -> {
                    runs.incrementAndGet(own);
                    done.countDown();
                  });
            }
          });
    }
    done.await();
    scheduler.close();
    for (int index = 0; index < runs.length(); index++) {
      assertThat(runs.get(index)).isEqualTo(1);
    }
  }

  /** The tasks compute until all have arrived, so one missed wake-up hangs the test. */
  @Test
  void wakesEveryVirtualProcessorThatHasWork() throws InterruptedException {
    Scheduler scheduler = fixtures.create(3, protocol);
    for (int round = 0; round < 20; round++) {
      CountDownLatch arrived = new CountDownLatch(3);
      for (int task = 0; task < 3; task++) {
        scheduler.execute(
            () -> {
              arrived.countDown();
              computeUntil(() -> arrived.getCount() == 0);
            });
      }
      arrived.await();
    }
    eventually(() -> scheduler.metrics().activeProcessors() == 0);
  }

  @Test
  void aChildIsFoundBehindAParentThatComputes() {
    Scheduler scheduler = fixtures.create(2, protocol);
    AtomicInteger children = new AtomicInteger();
    scheduler.invoke(
        () -> {
          scheduler.execute(children::incrementAndGet);
          computeUntil(() -> children.get() == 1);
          try (TaskGroup group = TaskGroup.open()) {
            group.run(children::incrementAndGet);
            computeUntil(() -> children.get() == 2);
            group.await();
          }
          return null;
        });
    assertThat(children).hasValue(2);
  }

  @Test
  void aWaitUnderALockNeverRunsAnotherTaskThatWantsIt() {
    Scheduler scheduler = fixtures.create(4, protocol);
    StampedLock stamped = new StampedLock();
    Object monitor = new Object();
    AtomicInteger inside = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    scheduler.invoke(
        () -> {
          Parallel.forRange(
              0,
              40,
              outer -> {
                long stamp = stamped.writeLock();
                Parallel.forRange(0, 20, inner -> computeFor(10_000));
                stamped.unlock(stamp);
              });
          Parallel.forRange(
              0,
              40,
              outer -> {
                synchronized (monitor) {
                  most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                  Parallel.forRange(0, 20, inner -> computeFor(10_000));
                  inside.decrementAndGet();
                }
              });
          return null;
        });
    assertThat(most).hasValue(1);
  }

  @Test
  void aWaiterPassesItsVirtualProcessorOnAndRunsNoStranger() {
    Scheduler scheduler = fixtures.createUnwatched(1, protocol);
    List<Thread> strangers = new CopyOnWriteArrayList<>();
    Thread waiter =
        scheduler.invoke(
            () -> {
              Event started = new Event();
              Event release = new Event();
              try (TaskGroup awaited = TaskGroup.open();
                  TaskGroup other = TaskGroup.open()) {
                awaited.run(
                    () -> {
                      started.set();
                      release.await();
                    });
                started.await();
                other.run(
                    () -> {
                      strangers.add(Thread.currentThread());
                      release.set();
                    });
                scheduler.execute(() -> strangers.add(Thread.currentThread()));
                awaited.await();
                other.await();
              }
              return Thread.currentThread();
            });
    assertThat(strangers).hasSize(2).doesNotContain(waiter);
  }

  @Test
  void anOutsideWaiterRunsNobodyElsesWork() {
    Scheduler scheduler = fixtures.create(2, protocol);
    Set<Thread> runners = ConcurrentHashMap.newKeySet();
    try (Scheduler.Attachment attachment = scheduler.attach()) {
      Parallel.forRange(
          0, 200, index -> scheduler.execute(() -> runners.add(Thread.currentThread())));
    }
    scheduler.close();
    assertThat(runners).isNotEmpty().doesNotContain(Thread.currentThread());
  }

  @Test
  void aFloodStarvesNoKindOfReadyWork() throws InterruptedException {
    Scheduler scheduler = fixtures.create(1, protocol);
    ScheduleGroup busy = scheduler.createGroup("busy");
    CountDownLatch served = new CountDownLatch(4);
    Event event = new Event();
    for (Executor target : List.of(scheduler, busy)) {
      target.execute(() -> flood(target, served));
    }
    scheduler.execute(served::countDown);
    scheduler.createGroup("quiet").execute(served::countDown);
    scheduler.invoke(
        () -> {
          try (TaskGroup group = TaskGroup.open()) {
            group.run(
                () -> {
                  served.countDown();
                  event.set();
                });
            event.await();
            served.countDown();
            group.await();
          }
          return null;
        });
    served.await();
    eventually(() -> scheduler.metrics().activeProcessors() == 0);
  }

  private static void flood(Executor target, CountDownLatch until) {
    if (until.getCount() > 0) {
      target.execute(() -> flood(target, until));
    }
  }

  @Test
  void aTaskGroupThatFeedsItselfStarvesNothing() {
    Scheduler scheduler = fixtures.create(1, protocol);
    AtomicInteger served = new AtomicInteger();
    scheduler.invoke(
        () -> {
          try (TaskGroup group = TaskGroup.open()) {
            scheduler.execute(served::incrementAndGet);
            group.run(served::incrementAndGet);
            feed(group, served);
            group.await();
          }
          return null;
        });
    assertThat(served).hasValue(2);
  }

  private static void feed(TaskGroup group, AtomicInteger served) {
    if (served.get() < 2) {
      group.run(() -> feed(group, served));
    }
  }

  @Test
  void countsReturnToRestAfterMoreCyclesThanSixteenBitsHold() {
    Scheduler scheduler = fixtures.create(1, protocol);
    // A guest takes and returns the virtual processor as a waking worker does, and far sooner.
    try (Scheduler.Attachment attachment = scheduler.attach()) {
      for (int cycle = 0; cycle < 70_000; cycle++) {
        Parallel.forRange(0, 1, index -> {});
      }
    }
    eventually(() -> scheduler.metrics().activeProcessors() == 0);
    assertThat(scheduler.invoke(() -> 1)).isEqualTo(1);
  }

  @Test
  void workersThatRetireAtOnceLoseNoWork() {
    Scheduler scheduler =
        fixtures.create(2, SchedulerPolicy.builder().protocol(protocol).keepAlive(Duration.ZERO));
    for (int cycle = 0; cycle < 300; cycle++) {
      assertThat(scheduler.invoke(() -> TaskGroupTest.fibonacci(8))).isEqualTo(21);
    }
    eventually(() -> scheduler.metrics().contexts() == 0);
  }

  @Test
  void asyncStagesNeedNoThreadEach() {
    for (int processors = 1; processors <= 3; processors++) {
      Scheduler scheduler = fixtures.create(processors, protocol);
      CompletableFuture<Integer> stage = CompletableFuture.completedFuture(0);
      for (int index = 0; index < 10_000; index++) {
        stage = stage.thenApplyAsync(count -> count + 1, scheduler);
      }
      assertThat(stage.join()).isEqualTo(10_000);
      SchedulerMetrics metrics = scheduler.metrics();
      assertThat(metrics.contexts() - metrics.revocations()).isLessThan(20);
    }
  }

  @Test
  void anErrorCostsNoVirtualProcessor() {
    Scheduler scheduler = fixtures.create(1, protocol);
    Error error = new OutOfMemoryError();
    scheduler.execute(
        () -> {
          throw error;
        });
    assertThat(scheduler.invoke(() -> 1)).isEqualTo(1);
    eventually(() -> fixtures.uncaught.remove(error));
  }

  @Test
  void keepsNoFinishedTaskReachable() {
    Scheduler scheduler = fixtures.create(2, protocol);
    AtomicBoolean payload = new AtomicBoolean();
    WeakReference<Object> reference = new WeakReference<>(payload);
    submitFromBothSides(scheduler, payload::get);
    payload = null;
    Fixtures.awaitCollection(reference);
  }

  private static void submitFromBothSides(Scheduler scheduler, Runnable task) {
    for (int index = 0; index < 50; index++) {
      scheduler.execute(
          () -> {
            for (int child = 0; child < 300; child++) {
              scheduler.execute(task);
            }
          });
    }
  }
}
