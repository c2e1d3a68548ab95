package dev.baton.thread;

import static dev.baton.thread.Fixtures.computeFor;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Cancellation;
import dev.baton.Event;
import dev.baton.Parallel;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulingProtocol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Long computations share their cores with other work, without all of it beginning at once. */
@ParameterizedClass
@EnumSource(SchedulingProtocol.class)
class FairnessTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Parameter SchedulingProtocol protocol;

  /** Computations that end only when they are told to, and never block. */
  enum Endless {
    LOOP,
    JOIN,
    GROUP;

    void until(BooleanSupplier over) {
      switch (this) {
        case LOOP ->
            Parallel.anyMatch(
                0,
                Integer.MAX_VALUE,
                index -> {
                  computeFor(10_000);
                  return over.getAsBoolean();
                });
        case JOIN -> halves(60, over);
        case GROUP -> groups(60, over);
      }
    }

    private static int halves(int depth, BooleanSupplier over) {
      return depth == 0 || over.getAsBoolean()
          ? 1
          : Parallel.join(
              () -> halves(depth - 1, over), () -> halves(depth - 1, over), Integer::sum);
    }

    private static void groups(int depth, BooleanSupplier over) {
      if (depth > 0 && !over.getAsBoolean()) {
        Parallel.invoke(() -> groups(depth - 1, over), () -> groups(depth - 1, over));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyKindOfWorkGetsATurnAgainAndAgain(Endless computation) throws Exception {
    Scheduler scheduler = fixtures.create(2, protocol);
    ScheduleGroup other = scheduler.createGroup("other");
    AtomicBoolean over = new AtomicBoolean();
    Future<?> hog = scheduler.submit(() -> computation.until(over::get));
    eventually(() -> scheduler.metrics().activeProcessors() == 2);
    for (int round = 0; round < 20; round++) {
      CompletableFuture.runAsync(() -> {}, other).get();
      scheduler.invoke(
          () -> {
            Event childRan = new Event();
            try (TaskGroup group = TaskGroup.open()) {
              group.run(childRan::set);
              childRan.await();
              return group.awaitStatus();
            }
          });
    }
    over.set(true);
    assertThat(hog.get()).isNull();
  }

  /** On a stalled machine the watcher takes seats from tasks that were only preempted. */
  @Test
  @Tag("platform-contexts")
  void aComputationThatLosesItsSeatKeepsItsForks() throws Exception {
    ThreadScheduler scheduler = (ThreadScheduler) fixtures.create(1, protocol);
    AtomicBoolean over = new AtomicBoolean();
    Future<?> hog = scheduler.submit(() -> Endless.JOIN.until(over::get));
    for (int round = 0; round < 20; round++) {
      scheduler.dispatcher.pool.contexts.forEach(scheduler.dispatcher.revoker::revoke);
      scheduler.invoke(over::get);
    }
    over.set(true);
    assertThat(hog.get()).isNull();
  }

  @Test
  void aTenantGetsATurnBesideMoreComputationsThanMayEverShare() throws Exception {
    Scheduler scheduler = fixtures.create(1, protocol);
    ScheduleGroup noisy = scheduler.createGroup(GroupPolicy.named("noisy"));
    ScheduleGroup quiet = scheduler.createGroup(GroupPolicy.named("quiet"));
    AtomicBoolean over = new AtomicBoolean();
    AtomicInteger begun = new AtomicInteger();
    for (int hog = 0; hog < 100; hog++) {
      noisy.execute(
          () -> {
            begun.incrementAndGet();
            Endless.LOOP.until(over::get);
          });
    }
    eventually(() -> begun.get() > 4);
    for (int round = 0; round < 30; round++) {
      assertThat(quiet.submit(over::get).get()).isFalse();
    }
    over.set(true);
    scheduler.close();
  }

  /** A revocation on a stalled machine lets a few more in than the eight that sharing does. */
  @ParameterizedTest
  @EnumSource
  void queuedComputationsDoNotAllBegin(Endless computation) throws Exception {
    Gauge begun = new Gauge();
    Callable<Boolean> task =
        begun.task(
            () -> {
              long start = System.nanoTime();
              computation.until(() -> System.nanoTime() - start > 20_000_000);
            });
    fixtures.create(2, protocol).invokeAll(Collections.nCopies(100, task));
    assertThat(begun.peak()).isLessThan(40);
  }

  /** Counted in the flood's own tasks, so that a slow machine changes nothing. */
  @Test
  void anOutsideTaskWaitsForFewOfAFloodsLongTasks() throws Exception {
    Scheduler scheduler = fixtures.create(2, protocol);
    AtomicInteger steps = new AtomicInteger();
    for (int chain = 0; chain < 600; chain++) {
      flood(scheduler, steps);
    }
    eventually(() -> steps.get() > 700);
    int[] waits = new int[21];
    for (int round = 0; round < waits.length; round++) {
      Executor source =
          protocol == SchedulingProtocol.FAIR ? scheduler.createGroup("quiet") : scheduler;
      int before = steps.get();
      waits[round] = CompletableFuture.supplyAsync(steps::get, source).get() - before;
    }
    steps.set(Integer.MIN_VALUE);
    Arrays.sort(waits);
    assertThat(waits[waits.length / 2]).isLessThan(8);
  }

  private static void flood(Scheduler scheduler, AtomicInteger steps) {
    scheduler.execute(
        () -> {
          computeFor(500_000);
          if (steps.incrementAndGet() > 0) {
            try {
              flood(scheduler, steps);
            } catch (RejectedExecutionException testOver) {
              // The flood ends with its scheduler.
            }
          }
        });
  }

  @Test
  void sharingACoreDoesNotUseUpTheTasksOwnUnpark() throws Exception {
    Scheduler scheduler = fixtures.create(1, protocol);
    AtomicBoolean otherRan = new AtomicBoolean();
    Future<?> parker =
        scheduler.submit(
            () -> {
              scheduler.createGroup("other").execute(() -> otherRan.set(true));
              LockSupport.unpark(Thread.currentThread());
              while (!otherRan.get()) {
                Cancellation.check();
              }
              LockSupport.park();
            });
    assertThat(parker.get()).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void aBriefTaskGetsATurnBesideMoreComputationsThanMayShareAtFirst(Endless computation)
      throws Exception {
    Scheduler scheduler = fixtures.create(1, protocol);
    AtomicBoolean over = new AtomicBoolean();
    List<Future<?>> hogs = new ArrayList<>();
    for (int hog = 0; hog < 5; hog++) {
      hogs.add(scheduler.submit(() -> computation.until(over::get)));
    }
    scheduler.execute(() -> over.set(true));
    for (Future<?> hog : hogs) {
      assertThat(hog.get()).isNull();
    }
  }
}
