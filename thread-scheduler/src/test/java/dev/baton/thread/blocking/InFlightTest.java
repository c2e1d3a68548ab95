package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import dev.baton.thread.Gauge;
import dev.baton.waiting.ExecutionContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How many tasks a scheduler lets in while others are blocked. */
class InFlightTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final Gauge inFlight = new Gauge();

  enum Guard {
    MONITOR,
    JDK_LOCK,
    BATON_LOCK;

    Action around(Action body) {
      Object monitor = new Object();
      Lock lock = this == JDK_LOCK ? new ReentrantLock() : Locks.newLock();
      if (this == MONITOR) {
        return () -> {
          synchronized (monitor) {
            body.run();
          }
        };
      }
      return () -> {
        lock.lock();
        try {
          body.run();
        } finally {
          lock.unlock();
        }
      };
    }
  }

  /** The bound allows for a stalled machine, which rightly makes the limit creep up. */
  @ParameterizedTest
  @EnumSource
  void contendersForALockStayFew(Guard guard) throws Exception {
    Callable<Boolean> task = inFlight.task(guard.around(() -> Thread.sleep(1)));
    fixtures.create(2).invokeAll(Collections.nCopies(500, task));
    assertThat(inFlight.peak()).isLessThan(150);
  }

  @Test
  void soDoTheChildrenOfATaskGroup() {
    Callable<Boolean> task = inFlight.task(Guard.JDK_LOCK.around(() -> Thread.sleep(1)));
    fixtures
        .create(2)
        .invoke(
            () -> {
              try (TaskGroup group = TaskGroup.open()) {
                Collections.nCopies(500, task).forEach(group::fork);
                return group.awaitStatus();
              }
            });
    assertThat(inFlight.peak()).isLessThan(150);
  }

  @ParameterizedTest
  @EnumSource
  void aLocksHolderMayWaitForATaskBehindAllItsContenders(Guard guard) throws Exception {
    CountDownLatch last = new CountDownLatch(1);
    List<Callable<Boolean>> tasks =
        new ArrayList<>(Collections.nCopies(30, inFlight.task(guard.around(last::await))));
    tasks.add(
        inFlight.task(
            () -> {
              eventually(() -> inFlight.now() == 31);
              last.countDown();
            }));
    EveryShape.awaitAll(fixtures.create(2).invokeAll(tasks));
    assertThat(inFlight.peak()).isEqualTo(31);
  }

  /** Without the watcher, nothing would ever raise a limit. */
  @Test
  void declaredWaitsAreNotHeldBack() throws Exception {
    Event all = new Event();
    CountDownLatch arrivals = new CountDownLatch(100);
    List<Callable<Boolean>> tasks = new ArrayList<>();
    tasks.addAll(
        Collections.nCopies(
            50,
            inFlight.task(
                () -> {
                  arrivals.countDown();
                  all.await();
                })));
    tasks.addAll(
        Collections.nCopies(
            50,
            inFlight.task(
                () -> {
                  arrivals.countDown();
                  Context.blocking(() -> arrivals.await());
                  all.set();
                })));
    EveryShape.awaitAll(fixtures.createUnwatched(1).invokeAll(tasks));
    assertThat(inFlight.peak()).isEqualTo(100);
  }

  @Test
  void aSectionThatIsUsuallyBriefKeepsItsVirtualProcessorUntilItIsNot() {
    Scheduler scheduler = fixtures.create(1);
    AtomicBoolean otherRan = new AtomicBoolean(true);
    Context.BlockingCall<Integer, RuntimeException> section =
        () -> {
          computeUntil(otherRan::get);
          return ExecutionContext.current().cpu();
        };
    scheduler.invoke(
        () -> {
          computeUntil(() -> Context.blocking(section) >= 0);
          otherRan.set(false);
          scheduler.execute(() -> otherRan.set(true));
          return Context.blocking(section);
        });
    assertThat(otherRan).isTrue();
  }

  @Test
  void aDueTimerRunsThoughEveryCoreComputes() throws Exception {
    for (SchedulerPolicy policy :
        List.of(SchedulerPolicy.defaults(), SchedulerPolicy.fixedPool(4))) {
      Scheduler scheduler = fixtures.create(2, policy.toBuilder());
      CountDownLatch fired = new CountDownLatch(2);
      Callable<Boolean> hog = inFlight.task(() -> computeUntil(() -> fired.getCount() == 0));
      List<Future<?>> work = new ArrayList<>(List.of(scheduler.submit(hog), scheduler.submit(hog)));
      eventually(() -> inFlight.now() == 2);
      work.add(scheduler.schedule(fired::countDown, 1, MILLISECONDS));
      work.add(scheduler.schedule(fired::countDown, 50, MILLISECONDS));
      EveryShape.awaitAll(work);
      assertThat(scheduler.metrics().overshoots()).isPositive();
    }
  }

  @Test
  void neitherAHeartbeatNorQuickTasksHideThatTheBlockedOnesAreStuck() throws Exception {
    Scheduler scheduler = fixtures.create(2);
    Future<?> heartbeat = scheduler.scheduleAtFixedRate(() -> {}, 0, 5, MILLISECONDS);
    CountDownLatch last = new CountDownLatch(1);
    Callable<Boolean> contender = inFlight.task(Guard.JDK_LOCK.around(last::await));
    List<Callable<Boolean>> tasks = new ArrayList<>();
    for (int pair = 0; pair < 40; pair++) {
      tasks.addAll(List.of(contender, () -> true));
    }
    tasks.add(
        inFlight.task(
            () -> {
              eventually(() -> inFlight.now() == 41);
              last.countDown();
            }));
    EveryShape.awaitAll(scheduler.invokeAll(tasks));
    assertThat(heartbeat.cancel(false)).isTrue();
  }
}
