package dev.baton.thread;

import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Locks;
import dev.baton.MessageLoop;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A stack overflow, wherever in Baton's code it strikes, hangs nobody and costs nothing. */
@ParameterizedClass
@ValueSource(ints = {1, 3})
class StackOverflowTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Parameter int processors;

  private Scheduler scheduler;

  @BeforeEach
  void createScheduler() {
    scheduler = fixtures.create(processors, SchedulerPolicy.builder().contextStackSize(256 << 10));
  }

  /** Overflows, and then tries the action at every depth on the way back until it has room. */
  @SuppressWarnings("InfiniteRecursion")
  private static int atEveryDepth(Action action) throws Exception {
    int successes;
    try {
      successes = atEveryDepth(action);
    } catch (StackOverflowError overflow) {
      successes = 0;
    }
    if (successes < 400) {
      action.run();
    }
    return successes + 1;
  }

  private void sweep(Action action) {
    sweepOnly(action);
    assertIntact();
  }

  private void sweepOnly(Action action) {
    for (int round = 0; round < 3; round++) {
      scheduler.invoke(
          () -> {
            action.run(); // Links the action's lambdas, which the JVM cannot do without stack.
            return atEveryDepth(action);
          });
    }
  }

  private void assertIntact() {
    eventually(() -> scheduler.metrics().activeProcessors() == 0);
    AtomicInteger arrived = new AtomicInteger();
    for (int task = 0; task < processors; task++) {
      scheduler.execute(
          () -> {
            arrived.incrementAndGet();
            Fixtures.computeUntil(() -> arrived.get() == processors);
          });
    }
    scheduler.close();
    assertThat(arrived).hasValue(processors);
  }

  @Test
  void inTaskGroups() {
    sweep(() -> requireEqual(8, TaskGroupTest.fibonacci(6)));
  }

  @Test
  void inJoinsAndLoops() {
    sweep(
        () -> {
          requireEqual(55, TaskGroupTest.joinedFibonacci(10));
          AtomicInteger count = new AtomicInteger();
          Parallel.forRange(0, 50, index -> count.incrementAndGet());
          requireEqual(50, count.get());
        });
  }

  /** Only compiled code can fork with less stack than it needs to wait. */
  @Test
  void inACompiledJoinLeavesTheCallerItsLock() {
    Lock lock = Locks.newLock();
    Action join = () -> Parallel.join(() -> 1, () -> 2, Integer::sum);
    scheduler.invoke(
        () -> {
          for (int call = 0; call < 300_000; call++) {
            join.run();
          }
          for (int round = 0; round < 20; round++) {
            lock.lock();
            try {
              atEveryDepth(join);
            } finally {
              lock.unlock();
            }
          }
          return null;
        });
    assertIntact();
  }

  private static int descend(int frames) {
    return frames == 0 ? 0 : descend(frames - 1) + 1;
  }

  private static void requireEqual(long expected, long actual) {
    if (actual != expected) {
      throw new AssertionError(actual);
    }
  }

  @Test
  void inExecuteLosesNoAcceptedTask() {
    int[] accepted = new int[1];
    AtomicInteger ran = new AtomicInteger();
    Runnable task = ran::incrementAndGet;
    sweep(
        () -> {
          scheduler.execute(task);
          accepted[0]++;
        });
    assertThat(ran.get()).isGreaterThanOrEqualTo(accepted[0]);
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // The tasks count themselves.
  void inTimersAndMessagesLeavesThemWorking() {
    MessageLoop loop = scheduler.createLoop("deep");
    AtomicInteger ran = new AtomicInteger();
    Runnable task = ran::incrementAndGet;
    int[] accepted = new int[1];
    for (Action call :
        List.<Action>of(
            () -> loop.execute(task), () -> scheduler.schedule(task, 0, TimeUnit.SECONDS))) {
      sweepOnly(
          () -> {
            call.run();
            accepted[0]++;
          });
    }
    eventually(() -> ran.get() >= accepted[0]);
    assertIntact();
  }

  @Test
  void inCancellingATimerLetsTheSchedulerClose() {
    scheduler.schedule(() -> {}, 1, TimeUnit.HOURS).cancel(false); // Loads its classes.
    for (int round = 0; round < 3; round++) {
      Future<?> timer = scheduler.schedule(() -> {}, 1, TimeUnit.HOURS);
      Future<?> above = scheduler.schedule(() -> {}, 0, TimeUnit.SECONDS);
      eventually(above::isDone);
      scheduler.invoke(() -> atEveryDepth(() -> timer.cancel(false)));
    }
    assertIntact();
  }

  @Test
  void inCloseLeavesNoTaskBehindItsOpener() {
    AtomicBoolean over = new AtomicBoolean();
    AtomicInteger late = new AtomicInteger();
    Action task = () -> late.addAndGet(over.get() ? 1 : 0);
    Action buriedTasks =
        () -> {
          descend(48); // Nothing can be done if the JVM refuses the very call of close.
          try (TaskGroup older = TaskGroup.open();
              TaskGroup newer = TaskGroup.open()) {
            older.run(task);
            newer.run(task);
            older.await();
            newer.await();
          }
        };
    scheduler.invoke(
        () -> {
          buriedTasks.run();
          Parallel.invoke(() -> atEveryDepth(buriedTasks));
          return over.getAndSet(true);
        });
    assertIntact();
    assertThat(late).hasValue(0);
  }

  @Test
  void inEndlessRecursionReachesTheCaller() {
    for (int padding = 0; padding < 30; padding++) {
      int frames = padding;
      assertThatThrownBy(() -> scheduler.invoke(() -> recurse(frames)))
          .isInstanceOf(StackOverflowError.class);
    }
    assertIntact();
  }

  /** Recurses on its own stack, so that thieves cannot spread it over ever more threads. */
  @SuppressWarnings("InfiniteRecursion")
  private static int recurse(int padding) {
    if (padding > 0) {
      return recurse(padding - 1) + 1;
    }
    try (TaskGroup group = TaskGroup.open()) {
      group.run(() -> {});
      int depth = recurse(0);
      group.await();
      return depth + 1;
    }
  }
}
