package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Gauge;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackpressureTest extends EveryShape {
  private final Event open = new Event();
  private final AtomicInteger ran = new AtomicInteger();
  private final Runnable count = ran::incrementAndGet;

  private static SchedulerPolicy.Builder oneSlotAndQueueOf(int size) {
    return SchedulerPolicy.fixedPool(1).toBuilder().maxQueued(size);
  }

  /** Returns a scheduler whose slot and queue are full until the event is set. */
  private Scheduler full(SchedulerPolicy.Builder policy) {
    Scheduler limited = create(policy);
    Sleeper.on(limited, open::await);
    for (int task = 0; task < limited.policy().maxQueued(); task++) {
      limited.execute(count);
    }
    return limited;
  }

  @Test
  void maxInFlightHoldsAcrossEveryKindOfBlocking() throws Exception {
    Scheduler pool = create(SchedulerPolicy.fixedPool(2).toBuilder());
    Gauge connections = new Gauge();
    List<Action> waits =
        List.of(
            () -> Thread.sleep(2),
            () -> Context.sleep(Duration.ofMillis(1)),
            () -> Context.blocking(() -> Thread.sleep(1)),
            () -> scheduler.submit(() -> 1).get(),
            Context::yieldNow);
    awaitAll(
        IntStream.range(0, 50)
            .mapToObj(task -> start(pool, () -> connections.during(waits.get(task % 5))))
            .toList());
    assertThat(connections.peak()).isBetween(1, 2);
  }

  @Test
  void fixedPoolRunsThatManyBlockingTasksWhateverTheCores() throws Exception {
    Scheduler pool = create(SchedulerPolicy.fixedPool(10).toBuilder());
    CyclicBarrier ten = new CyclicBarrier(10);
    awaitAll(IntStream.range(0, 20).mapToObj(task -> start(pool, ten::await)).toList());
  }

  @Test
  void failedTaskFreesItsSlot() throws Exception {
    Scheduler single = create(oneSlotAndQueueOf(1));
    single.execute(() -> Integer.parseInt("x"));
    single.submit(count).get();
    single.close();
    assertThat(fixtures.uncaught).singleElement().isInstanceOf(NumberFormatException.class);
    fixtures.uncaught.clear();
  }

  @Test
  void serialKeepsSubmissionOrderAcrossGroupsAndWaits() {
    Scheduler serial = create(SchedulerPolicy.serial().toBuilder());
    ScheduleGroup group = serial.createGroup("other");
    List<Integer> order = new ArrayList<>();
    for (int task = 0; task < 500; task++) {
      int number = task;
      (task % 3 == 0 ? group : serial)
          .execute(
              () -> {
                Context.yieldNow();
                order.add(number);
              });
    }
    serial.close();
    assertThat(order).hasSize(500).isSorted();
  }

  @Test
  void serialTaskThatWaitsForALaterOneFailsAndTheLaterOneStillRuns() {
    Scheduler serial = create(SchedulerPolicy.serial().toBuilder());
    Future<?> earlier = start(serial, () -> serial.submit(count).get());
    assertThatThrownBy(earlier::get).cause().hasMessageContaining("cannot wait for a later one");
    serial.close();
    assertThat(ran).hasValue(1);
  }

  @Test
  void submitterWaitsForRoom() {
    Scheduler limited = full(oneSlotAndQueueOf(2));
    List<Sleeper> submitters =
        IntStream.range(0, 4).mapToObj(n -> Sleeper.outside(() -> limited.execute(count))).toList();
    assertThat(submitters).noneMatch(Sleeper::hasEnded);
    open.set();
    assertThat(submitters).allSatisfy(each -> assertThat(each.ending()).isNull());
    limited.close();
    assertThat(ran).hasValue(6);
  }

  @Test
  void submitterIsRejectedAtOnceOrAfterTheTimeout() {
    for (Duration timeout : List.of(Duration.ZERO, BRIEF)) {
      Scheduler limited = full(oneSlotAndQueueOf(2).queueTimeout(timeout));
      long start = System.nanoTime();
      assertThatThrownBy(() -> limited.execute(count))
          .isInstanceOf(RejectedExecutionException.class)
          .hasMessageContaining("maxQueued of 2");
      assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(timeout.toNanos());
      assertThatThrownBy(() -> limited.invoke(() -> 1))
          .isInstanceOf(RejectedExecutionException.class);
    }
  }

  @Test
  void interruptOrShutdownRejectsAWaitingSubmitter() {
    Scheduler limited = full(oneSlotAndQueueOf(1));
    Sleeper interrupted =
        Sleeper.outside(
            () -> {
              assertThatThrownBy(() -> limited.execute(count))
                  .isInstanceOf(RejectedExecutionException.class);
              assertThat(Thread.interrupted()).isTrue();
            });
    Sleeper late = Sleeper.outside(() -> limited.execute(count));
    interrupted.interrupt();
    assertThat(interrupted.ending()).isNull();
    limited.shutdown();
    assertThat(late.ending()).isInstanceOf(RejectedExecutionException.class);
    open.set();
    limited.close();
    assertThat(ran).hasValue(1);
  }

  @Test
  void ownWorkerNeverWaitsForRoom() throws Exception {
    Scheduler limited = create(oneSlotAndQueueOf(1));
    start(limited, () -> IntStream.range(0, 100).forEach(task -> limited.execute(count))).get();
    limited.close();
    assertThat(ran).hasValue(100);
  }

  @Test
  void anotherSchedulersWorkerWaitsForRoom() throws Exception {
    Scheduler limited = create(oneSlotAndQueueOf(1));
    Event open = new Event();
    Sleeper.on(limited, open::await);
    Sleeper producer =
        Sleeper.on(
            scheduler, () -> IntStream.range(0, 100).forEach(task -> limited.execute(count)));
    eventually(() -> limited.metrics().heldTasks() == 1);
    assertThat(producer.asleep().hasEnded()).isFalse();
    open.set();
    assertThat(producer.ending()).isNull();
    limited.close();
    assertThat(ran).hasValue(100);
  }

  @Test
  void ownWorkerIsRejectedOnceAQueueTimeoutHasPassed() {
    Scheduler limited = create(oneSlotAndQueueOf(1).queueTimeout(BRIEF));
    Future<?> producer =
        start(limited, () -> IntStream.range(0, 2).forEach(task -> limited.execute(count)));
    assertThatThrownBy(producer::get).hasCauseInstanceOf(RejectedExecutionException.class);
  }

  @Test
  void aFreePlaceGoesToTheOldestSubmitter() {
    Scheduler limited = create(oneSlotAndQueueOf(1));
    Event open = new Event();
    Sleeper.on(limited, open::await);
    Future<?> queued = limited.submit(count);
    List<Sleeper> submitters =
        Stream.generate(() -> Sleeper.outside(() -> limited.execute(count))).limit(8).toList();
    queued.cancel(false);
    assertThat(submitters.get(0).ending()).isNull();
    assertThat(submitters.subList(1, 8)).noneMatch(Sleeper::hasEnded);
    submitters.get(1).interrupt();
    assertThat(submitters.get(1).ending()).isInstanceOf(RejectedExecutionException.class);
    open.set();
    assertThat(submitters.subList(2, 8)).allMatch(submitter -> submitter.ending() == null);
  }

  @Test
  void limitsSpareChildrenAndResumptions() throws Exception {
    Scheduler limited = create(oneSlotAndQueueOf(1).queueTimeout(Duration.ZERO));
    CyclicBarrier five = new CyclicBarrier(5);
    Action parent =
        () -> {
          limited.execute(count);
          try (TaskGroup group = TaskGroup.open()) {
            for (int child = 0; child < 5; child++) {
              group.run(five::await);
            }
            group.await();
          }
          Context.sleep(BRIEF);
          assertThat(ran).hasValue(0);
        };
    start(limited, parent).get();
  }

  @Test
  void cancelledAndOutOfTurnTasksFreeTheirRoomAndMemory() throws Exception {
    Scheduler limited = create(oneSlotAndQueueOf(1).queueTimeout(Duration.ZERO));
    Action loop =
        () -> {
          WeakReference<?> result = new WeakReference<>(limited.submit(Object::new).get());
          for (int round = 0; round < 100; round++) {
            limited.submit(count).cancel(false);
            limited.submit(count).get();
          }
          awaitCollection(result);
        };
    start(limited, loop).get();
    assertThat(ran).hasValue(100);
  }

  @Test
  void bulkCallsKeepTheirOwnTimeoutsAndInterruptsWhileTheQueueIsFull() throws Exception {
    Scheduler limited = full(oneSlotAndQueueOf(1));
    List<Callable<Integer>> tasks = List.of(() -> 1, () -> 2);
    assertThat(limited.invokeAll(tasks, 5, MILLISECONDS)).hasSize(2).allMatch(Future::isCancelled);
    assertThatThrownBy(() -> limited.invokeAny(tasks, 5, MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    Sleeper caller = Sleeper.outside(() -> limited.invokeAll(tasks));
    caller.interrupt();
    assertThat(caller.ending()).isInstanceOf(InterruptedException.class);
  }

  @Test
  void invokeAnyStopsWaitingForRoomOnceItHasAWinner() throws Exception {
    Scheduler limited = create(oneSlotAndQueueOf(1));
    Callable<Boolean> endless = () -> open.await(NEVER);
    assertThat(limited.invokeAny(List.of(() -> true, endless, endless, endless))).isTrue();
  }
}
