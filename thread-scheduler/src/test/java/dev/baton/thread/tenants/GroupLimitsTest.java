package dev.baton.thread.tenants;

import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Parallel;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.thread.Fixtures;
import dev.baton.thread.Gauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A group's limits, how they meet the scheduler's, and how they change. */
@ParameterizedClass
@EnumSource(SchedulingProtocol.class)
@SuppressWarnings("FutureReturnValueIgnored") // Counts show what ran.
class GroupLimitsTest {
  private static final GroupPolicy ACME = GroupPolicy.named("acme");

  @RegisterExtension final Fixtures fixtures = new Fixtures();
  @Parameter SchedulingProtocol protocol;

  private final Event gate = new Event();
  private final AtomicInteger begun = new AtomicInteger();

  private Scheduler create(SchedulerPolicy.Builder policy) {
    return fixtures.create(2, policy.protocol(protocol));
  }

  private Scheduler create() {
    return create(SchedulerPolicy.builder());
  }

  private boolean awaitGate() throws InterruptedException {
    begun.incrementAndGet();
    gate.await();
    return true;
  }

  private static long backlogOf(Scheduler scheduler) {
    return scheduler.metrics().group("acme").orElseThrow().queuedTasks();
  }

  @Test
  void badValuesAreRefusedByName() {
    assertThatThrownBy(() -> ACME.weight(0)).hasMessage("weight is 0; allowed: 1 to 10000");
    assertThatThrownBy(() -> ACME.maxInFlight(0)).hasMessageStartingWith("maxInFlight is 0");
    assertThatThrownBy(() -> ACME.maxQueued(-1)).hasMessageStartingWith("maxQueued is -1");
    assertThatThrownBy(() -> ACME.queueTimeout(Duration.ofSeconds(-1)))
        .hasMessageStartingWith("queueTimeout is");
    assertThatThrownBy(() -> GroupPolicy.named(" ")).hasMessageStartingWith("name is");
    assertThatThrownBy(() -> create().createGroup(ACME).setPolicy(GroupPolicy.named("other")))
        .hasMessageStartingWith("name is other");
  }

  @Test
  void maxInFlightHoldsBackOnlyItsOwnGroup() throws Exception {
    Scheduler scheduler = create();
    ScheduleGroup acme = scheduler.createGroup(ACME.maxInFlight(3));
    for (int task = 0; task < 10; task++) {
      acme.submit(this::awaitGate);
    }
    eventually(() -> begun.get() == 3);
    assertThat(scheduler.submit(begun::get).get()).isEqualTo(3);
    assertThat(backlogOf(scheduler)).isEqualTo(7);
    assertThat(scheduler.dump()).contains("LIMIT: group acme of baton has its maxInFlight of 3");
    gate.set();
    scheduler.close();
    assertThat(begun).hasValue(10);
  }

  @Test
  void aTaskThatIsHeldAfterItsGroupLostItsTurnStillStarts() throws Exception {
    Scheduler scheduler = create();
    ScheduleGroup acme = scheduler.createGroup(ACME.maxInFlight(1));
    Event secondIsHeld = new Event();
    acme.submit(() -> secondIsHeld.await(Duration.ofMinutes(1)));
    acme.submit(this::awaitGate);
    secondIsHeld.set();
    eventually(() -> begun.get() == 1);
    // The first of these to end finds the full group next in turn, and drops it.
    ScheduleGroup other = scheduler.createGroup(GroupPolicy.named("other").maxInFlight(1));
    other.execute(() -> {});
    other.submit(() -> true).get();
    Future<Integer> third = acme.submit(() -> 7);
    gate.set();
    assertThat(third.get()).isEqualTo(7);
  }

  @Test
  void whatATaskSubmitsCountsAgainstItsGroup() throws Exception {
    Scheduler scheduler = create();
    ScheduleGroup acme = scheduler.createGroup(ACME.maxInFlight(2));
    Runnable submitter = () -> scheduler.submit(this::awaitGate);
    acme.submit(() -> Parallel.forRange(0, 10, index -> submitter.run())).get();
    eventually(() -> begun.get() == 2);
    assertThat(backlogOf(scheduler)).isEqualTo(8);
    gate.set();
  }

  @Test
  void aTaskCanWaitForAnotherOfItsGroupAtTheLimit() throws Exception {
    Scheduler scheduler = create(SchedulerPolicy.builder().maxInFlight(1));
    ScheduleGroup acme = scheduler.createGroup(ACME.maxInFlight(1));
    Callable<Integer> nested = () -> acme.submit(() -> scheduler.submit(() -> 7).get()).get();
    assertThat(acme.submit(nested).get()).isEqualTo(7);
    assertThat(scheduler.submit(nested).get()).isEqualTo(7);
  }

  @Test
  void waitersFromOtherGroupsDoNotTakeAGroupPastItsLimit() throws Exception {
    Scheduler scheduler = create(SchedulerPolicy.builder().maxInFlight(6));
    ScheduleGroup acme = scheduler.createGroup(ACME.maxInFlight(2));
    Gauge gauge = new Gauge();
    Callable<Boolean> query = gauge.task(() -> Context.sleep(Duration.ofMillis(1)));
    Callable<Boolean> request = () -> acme.submit(query).get();
    for (Future<Boolean> done : scheduler.invokeAll(Collections.nCopies(60, request))) {
      assertThat(done.get()).isTrue();
    }
    assertThat(gauge.peak()).isLessThanOrEqualTo(2);
  }

  @Test
  void aFullGroupRefusesOrMakesItsSubmitterWait() throws Exception {
    Scheduler scheduler = create();
    GroupPolicy small = ACME.maxInFlight(1).maxQueued(1);
    ScheduleGroup acme = scheduler.createGroup(small.queueTimeout(Duration.ZERO));
    acme.submit(this::awaitGate);
    eventually(() -> begun.get() == 1);
    acme.submit(this::awaitGate);
    assertThatThrownBy(() -> acme.submit(this::awaitGate))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessage("Group acme of scheduler baton has its maxQueued of 1 tasks waiting");

    acme.setPolicy(small);
    FutureTask<Future<Boolean>> third = startSubmitter(acme);
    gate.set();
    assertThat(third.get().get()).isTrue();
  }

  /** Returns once the submitter is waiting for room. */
  private FutureTask<Future<Boolean>> startSubmitter(ScheduleGroup group) {
    FutureTask<Future<Boolean>> submission = new FutureTask<>(() -> group.submit(this::awaitGate));
    Thread submitter = new Thread(submission);
    submitter.start();
    eventually(() -> submitter.getState() == Thread.State.WAITING);
    return submission;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void endingTheGroupOrTheSchedulerReleasesASubmitter(boolean onlyTheGroup) {
    Scheduler scheduler = create();
    ScheduleGroup acme = scheduler.createGroup(ACME.maxInFlight(1).maxQueued(1));
    acme.submit(this::awaitGate);
    Future<Boolean> held = acme.submit(this::awaitGate);
    eventually(() -> begun.get() == 1);
    FutureTask<Future<Boolean>> third = startSubmitter(acme);
    assertThat(onlyTheGroup ? acme.cancel() : scheduler.shutdownNow()).isEqualTo(List.of(held));
    assertThatThrownBy(third::get).hasCauseInstanceOf(RejectedExecutionException.class);
  }

  @Test
  void aHigherLimitLetsHeldTasksStartAtOnce() {
    ScheduleGroup acme = create().createGroup(ACME.maxInFlight(1));
    for (int task = 0; task < 5; task++) {
      acme.submit(this::awaitGate);
    }
    acme.setPolicy(acme.policy().maxInFlight(5));
    eventually(() -> begun.get() == 5);
    gate.set();
  }

  @ParameterizedTest
  @ValueSource(ints = {5, SchedulerPolicy.UNLIMITED})
  void aLowerLimitAppliesToWhatIsQueuedAndKeepsItsOrder(int before) throws Exception {
    Scheduler scheduler = fixtures.createUnwatched(1, protocol);
    ScheduleGroup acme = scheduler.createGroup(ACME.maxInFlight(before));
    Gauge gauge = new Gauge();
    List<Integer> order = new CopyOnWriteArrayList<>();
    scheduler.invoke(
        () -> {
          for (int task = 0; task < 10; task++) {
            int number = task;
            acme.submit(
                gauge.task(
                    () -> {
                      order.add(number);
                      Context.sleep(Duration.ofMillis(1));
                    }));
          }
          acme.setPolicy(ACME.maxInFlight(1));
          return true;
        });
    scheduler.close();
    assertThat(order).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    assertThat(gauge.peak()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void aNewMaxQueuedCountsWhatIsQueuedButNotWhatIsRunning(int maxInFlight) {
    Scheduler scheduler = fixtures.createUnwatched(1, protocol);
    GroupPolicy before = ACME.maxInFlight(maxInFlight).queueTimeout(Duration.ZERO);
    ScheduleGroup acme = scheduler.createGroup(before);
    Runnable task = begun::incrementAndGet;
    Future<Boolean> submitter =
        acme.submit(
            () -> {
              for (int queued = 0; queued < 3; queued++) {
                acme.execute(task);
              }
              acme.setPolicy(before.maxQueued(4));
              acme.execute(task);
              assertThatThrownBy(() -> acme.execute(task))
                  .isInstanceOf(RejectedExecutionException.class);
              return true;
            });
    assertThat(submitter).succeedsWithin(Duration.ofSeconds(20));
    scheduler.close();
    assertThat(begun).hasValue(4);
  }

  /** Whatever the changes race with, each task runs once or is handed back, and no slot is lost. */
  @ParameterizedTest
  @ValueSource(ints = {3, SchedulerPolicy.UNLIMITED})
  void noTaskIsLostWhileLimitsChange(int schedulersLimit) throws Exception {
    Scheduler scheduler = create(SchedulerPolicy.builder().maxInFlight(schedulersLimit));
    Random random = new Random(schedulersLimit);
    Runnable task = begun::incrementAndGet;
    for (int round = 0; round < 100; round++) {
      ScheduleGroup acme = scheduler.createGroup("acme");
      List<Future<?>> futures = new ArrayList<>();
      for (int step = 0; step < 50; step++) {
        futures.add(acme.submit(() -> scheduler.submit(task).get()));
        futures.add(scheduler.submit(() -> acme.submit(task).get()));
        if (random.nextInt(5) == 0) {
          GroupPolicy changed = ACME.maxInFlight(1 + random.nextInt(4));
          acme.setPolicy(random.nextBoolean() ? changed : changed.maxQueued(1 + random.nextInt(9)));
        }
      }
      for (Future<?> future : futures) {
        future.get();
      }
    }
    scheduler.close();
    assertThat(begun).hasValue(10_000);
  }

  @Test
  void aQuietGroupDoesNotWaitForANoisyOnesBacklog() throws Exception {
    Scheduler scheduler = create(SchedulerPolicy.builder().maxInFlight(1));
    ScheduleGroup noisy = scheduler.createGroup("noisy");
    for (int task = 0; task < 100; task++) {
      noisy.submit(this::awaitGate);
    }
    Future<Integer> noisyTasksBefore = scheduler.createGroup("quiet").submit(begun::get);
    gate.set();
    assertThat(noisyTasksBefore.get()).isEqualTo(2);
  }

  @Test
  void aSerialSchedulerKeepsItsOrderAcrossGroups() {
    Scheduler scheduler = create(SchedulerPolicy.serial().toBuilder());
    ScheduleGroup acme = scheduler.createGroup(ACME.weight(5).maxInFlight(1));
    List<Integer> order = new CopyOnWriteArrayList<>();
    scheduler.submit(this::awaitGate);
    for (int task = 0; task < 6; task++) {
      int number = task;
      (task < 3 ? scheduler : acme).execute(() -> order.add(number));
    }
    gate.set();
    scheduler.close();
    assertThat(order).containsExactly(0, 1, 2, 3, 4, 5);
  }

  @Test
  void aWaitersSlotIsStillOnOfferWhenTheGroupHasRoomAgain() throws Exception {
    Scheduler scheduler = create(SchedulerPolicy.builder().maxInFlight(2));
    ScheduleGroup acme = scheduler.createGroup(ACME.maxInFlight(1));
    acme.submit(this::awaitGate);
    Future<Integer> waiter = scheduler.submit(() -> acme.submit(() -> 7).get());
    eventually(() -> backlogOf(scheduler) == 1 && scheduler.metrics().blockedContexts() == 2);
    Future<Integer> takesTheFreedSlot = scheduler.submit(() -> waiter.get());
    gate.set();
    assertThat(takesTheFreedSlot.get()).isEqualTo(7);
  }

  @Test
  void aLowerLimitDoesNotHoldTasksBehindTheirOwnWaiter() throws Exception {
    Scheduler scheduler = fixtures.createUnwatched(1, protocol);
    ScheduleGroup acme = scheduler.createGroup(ACME.maxInFlight(5));
    Callable<Integer> caller =
        () -> {
          acme.execute(() -> acme.setPolicy(ACME.maxInFlight(1)));
          return scheduler.invokeAny(List.<Callable<Integer>>of(() -> 7, () -> 7));
        };
    assertThat(acme.submit(caller).get()).isEqualTo(7);
  }
}
