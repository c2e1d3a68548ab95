package dev.baton.thread;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.Context;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.thread.recording.WaitSubjects;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The task group's contract, from a worker and from an outside thread. */
@ParameterizedClass
@CsvSource({
  "1,CACHE_LOCAL,true",
  "2,CACHE_LOCAL,true",
  "8,CACHE_LOCAL,true",
  "2,FAIR,true",
  "1,FAIR,false",
  "2,CACHE_LOCAL,false"
})
class TaskGroupTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Parameter(0)
  int processors;

  @Parameter(1)
  SchedulingProtocol protocol;

  @Parameter(2)
  boolean onWorker;

  private Scheduler scheduler;

  @BeforeEach
  void createScheduler() {
    scheduler = fixtures.create(processors, protocol);
  }

  private interface GroupTest {
    void accept(TaskGroup group) throws Exception;
  }

  private void asCaller(Action test) throws Exception {
    if (onWorker) {
      scheduler.invoke(
          () -> {
            test.run();
            return null;
          });
    } else {
      try (Scheduler.Attachment attachment = scheduler.attach()) {
        test.run();
      }
    }
  }

  private void withGroup(GroupTest test) throws Exception {
    asCaller(
        () -> {
          try (TaskGroup group = TaskGroup.open()) {
            test.accept(group);
          }
        });
  }

  static long fibonacci(int n) {
    if (n < 2) {
      return n;
    }
    try (TaskGroup group = TaskGroup.open()) {
      Task<Long> left = group.fork(() -> fibonacci(n - 1));
      long right = fibonacci(n - 2);
      group.await();
      return left.result() + right;
    }
  }

  static long joinedFibonacci(int n) {
    return n < 2
        ? n
        : Parallel.join(() -> joinedFibonacci(n - 1), () -> joinedFibonacci(n - 2), Long::sum);
  }

  static int depth(int levels, Action atBottom) throws Exception {
    if (levels == 0) {
      atBottom.run();
      return 0;
    }
    try (TaskGroup group = TaskGroup.open()) {
      Task<Integer> below = group.fork(() -> depth(levels - 1, atBottom));
      group.await();
      return below.result() + 1;
    }
  }

  @Test
  void computesRecursively() throws Exception {
    asCaller(
        () -> {
          assertThat(fibonacci(24)).isEqualTo(46_368);
          assertThat(joinedFibonacci(27)).isEqualTo(196_418);
        });
  }

  @Test
  void recursesTenTimesTwoThousandGroupsDeep() throws Exception {
    asCaller(() -> assertThat(depth(2_000, () -> {})).isEqualTo(2_000));
    asCaller(() -> assertThat(depth(20_000, () -> {})).isEqualTo(20_000));
  }

  @Test
  void runsEveryTaskExactlyOnceWhoeverAddsIt() throws Exception {
    AtomicIntegerArray runs = new AtomicIntegerArray(60_000);
    withGroup(
        group -> {
          Thread outsider =
              new Thread(
                  () -> {
                    for (int index = 40_000; index < 60_000; index++) {
                      int own = index;
                      group.run(() -> runs.incrementAndGet(own));
                    }
                  });
          outsider.start();
          for (int index = 0; index < 20_000; index++) {
            int own = index;
            group.run(
                () -> {
                  runs.incrementAndGet(own);
                  group.run(() -> runs.incrementAndGet(own + 20_000));
                });
          }
          outsider.join();
          group.await();
        });
    for (int index = 0; index < runs.length(); index++) {
      assertThat(runs.get(index)).isEqualTo(1);
    }
  }

  @Test
  void isAsNewAfterAnyAwait() throws Exception {
    withGroup(
        group -> {
          group.run(
              () -> {
                throw new ArithmeticException();
              });
          assertThatThrownBy(group::await).isInstanceOf(ArithmeticException.class);
          group.cancel();
          Task<Integer> dropped = group.fork(() -> 1);
          assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
          assertThatThrownBy(dropped::result).isInstanceOf(CancellationException.class);
          Task<String> nothing = group.fork(() -> null);
          assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.COMPLETED);
          assertThat(nothing.result()).isNull();
          assertThat(group.isCancelled()).isFalse();
        });
  }

  @Test
  void wrapsACheckedException() throws Exception {
    IOException failure = new IOException();
    withGroup(
        group -> {
          Task<Object> task =
              group.fork(
                  () -> {
                    throw failure;
                  });
          assertThatThrownBy(group::await)
              .isInstanceOf(CompletionException.class)
              .hasCause(failure);
          assertThatThrownBy(task::result)
              .isInstanceOf(CompletionException.class)
              .hasCause(failure);
        });
  }

  @Test
  void keepsEveryException() throws Exception {
    CyclicBarrier allRunning = new CyclicBarrier(3);
    withGroup(
        group -> {
          for (int index = 0; index < 3; index++) {
            group.run(
                () -> {
                  allRunning.await();
                  throw new ArithmeticException();
                });
          }
          assertThatThrownBy(group::await)
              .isInstanceOf(ArithmeticException.class)
              .satisfies(first -> assertThat(first.getSuppressed()).hasSize(2));
        });
  }

  @Test
  void cancelReachesNestedGroupsButNotTheParent() throws Exception {
    AtomicInteger ran = new AtomicInteger();
    withGroup(
        outer -> {
          outer.run(
              () ->
                  depth(
                      50,
                      () -> {
                        outer.cancel();
                        depth(1, ran::incrementAndGet);
                      }));
          assertThatThrownBy(outer::await)
              .isInstanceOf(CancellationException.class)
              .hasNoSuppressedExceptions();
          outer.run(
              () -> {
                try (TaskGroup inner = TaskGroup.open()) {
                  inner.cancel();
                  inner.run(ran::incrementAndGet);
                  assertThat(inner.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
                }
              });
          outer.await();
        });
    assertThat(ran).hasValue(0);
  }

  @Test
  void cancelStopsAJoinTreeThatMakesNoChores() throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    withGroup(
        group -> {
          group.run(
              () -> {
                started.countDown();
                joinedFibonacci(90);
              });
          started.await();
          group.cancel();
          assertThatThrownBy(group::await).isInstanceOf(CancellationException.class);
        });
  }

  @Test
  void closeWithoutAwaitCancelsWaitsAndThrows() throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    AtomicBoolean stopped = new AtomicBoolean();
    asCaller(
        () -> {
          TaskGroup group = TaskGroup.open();
          group.run(
              () -> {
                started.countDown();
                computeUntil(Cancellation::isRequested);
                stopped.set(true);
                throw new IOException();
              });
          started.await();
          assertThatThrownBy(group::close)
              .isInstanceOf(IllegalStateException.class)
              .hasCauseInstanceOf(IOException.class);
          assertThat(stopped).isTrue();
          assertThatThrownBy(() -> group.run(() -> {})).hasMessageContaining("closed");
          group.close();
        });
  }

  @Test
  void closeNoticesTasksThatFinishedUnawaited() throws Exception {
    CountDownLatch finished = new CountDownLatch(1);
    asCaller(
        () -> {
          TaskGroup group = TaskGroup.open();
          group.run(finished::countDown);
          finished.await();
          assertThatThrownBy(group::close).isInstanceOf(IllegalStateException.class);
        });
  }

  @Test
  void refusesToWaitForItself() throws Exception {
    withGroup(
        group -> {
          group.run(group::await);
          assertThatThrownBy(group::await).hasMessageContaining("its own task group");
        });
  }

  @Test
  void refusesAResultThatIsNotReady() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    withGroup(
        group -> {
          Task<Integer> task =
              group.fork(
                  () -> {
                    release.await();
                    return 1;
                  });
          assertThatThrownBy(task::result).isInstanceOf(IllegalStateException.class);
          release.countDown();
          group.await();
        });
  }

  @Test
  void wakesAWaiterThatIsNotTheOpener() throws Exception {
    CompletableFuture<Integer> seen = new CompletableFuture<>();
    withGroup(
        group -> {
          AtomicInteger value = new AtomicInteger();
          Thread waiter =
              new Thread(
                  () -> {
                    group.await();
                    seen.complete(value.get());
                  });
          group.run(
              () -> {
                waiter.start();
                computeUntil(() -> WaitSubjects.sleeperOn(waiter) != null);
                value.set(7);
              });
          group.await();
        });
    assertThat(seen.get()).isEqualTo(7);
  }

  @Test
  void awaitsSiblingGroupsInEitherOrder() throws Exception {
    withGroup(
        first -> {
          try (TaskGroup second = TaskGroup.open()) {
            List<Task<Integer>> tasks = new ArrayList<>();
            for (int index = 0; index < 1_000; index++) {
              tasks.add(first.fork(() -> 1));
              tasks.add(second.fork(() -> 2));
            }
            first.await();
            second.await();
            assertThat(tasks.stream().mapToInt(Task::result).sum()).isEqualTo(3_000);
          }
        });
  }

  @Test
  void invokedActionsMayWaitForEachOther() throws Exception {
    CyclicBarrier barrier = new CyclicBarrier(3);
    AtomicInteger passed = new AtomicInteger();
    Action meet =
        () -> {
          barrier.await();
          passed.incrementAndGet();
        };
    asCaller(() -> Parallel.invoke(meet, meet, meet));
    assertThat(passed).hasValue(3);
  }

  @Test
  void joinRethrowsFromAnyDepth() throws Exception {
    asCaller(
        () -> {
          for (int depth = 1; depth < 12; depth++) {
            int levels = depth;
            assertThatThrownBy(() -> failAt(levels))
                .isInstanceOf(CompletionException.class)
                .hasCauseInstanceOf(IOException.class);
          }
        });
  }

  private static int failAt(int levels) throws IOException {
    if (levels == 0) {
      throw new IOException();
    }
    return Parallel.join(() -> failAt(levels - 1), () -> 1, Integer::sum);
  }

  @Test
  void keepsNoFinishedTaskReachable() throws Exception {
    List<WeakReference<Object>> references = new ArrayList<>();
    withGroup(
        group -> {
          for (int index = 0; index < 2_000; index++) {
            Object payload = new Object();
            references.add(new WeakReference<>(payload));
            group.fork(() -> payload);
          }
          group.await();
        });
    eventually(
        () -> {
          System.gc();
          return references.stream().allMatch(reference -> reference.get() == null);
        });
    assertThat(scheduler.isShutdown()).isFalse();
  }

  @Test
  void aTaskThatEndsInsideItsOpenersFastPathIsCounted() {
    TaskGroup.Status status =
        fixtures
            .create(1)
            .invoke(
                () -> {
                  try (TaskGroup group = TaskGroup.open()) {
                    group.run(
                        () -> {
                          group.cancel();
                          Context.blocking(() -> group.run(() -> {}));
                        });
                    return group.awaitStatus();
                  }
                });
    assertThat(status).isEqualTo(TaskGroup.Status.CANCELLED);
  }

  @Test
  void endlessNestingIsRefusedThoughEveryLevelMayGetAFreshStack() {
    Scheduler roomy = fixtures.create(2, SchedulerPolicy.builder().contextStackSize(256 << 20));
    assertThatThrownBy(() -> roomy.invoke(TaskGroupTest::nestForEver))
        .isInstanceOf(StackOverflowError.class)
        .hasMessage("Task groups are nested more than 30000 deep");
  }

  private static int nestForEver() {
    try (TaskGroup group = TaskGroup.open()) {
      group.fork(TaskGroupTest::nestForEver);
      group.await();
      return 0;
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBodysInterruptedExceptionIsTheCauseAndInterruptsNobody(boolean stolen) {
    InterruptedException thrown = new InterruptedException();
    AtomicBoolean begun = new AtomicBoolean();
    Action body =
        () -> {
          begun.set(true);
          throw thrown;
        };
    Action group =
        () -> {
          try (TaskGroup tasks = TaskGroup.open()) {
            tasks.run(body);
            computeUntil(() -> !stolen || begun.get());
            tasks.await();
          }
        };
    Action loop = () -> Parallel.forRange(0, 100, index -> body.run());
    Action join =
        () ->
            Parallel.join(
                () -> 0,
                () -> {
                  body.run();
                  return 0;
                },
                Integer::sum);
    fixtures
        .create(stolen ? 2 : 1)
        .invoke(
            () -> {
              for (Action caller : List.of(group, loop, join, () -> Parallel.invoke(loop))) {
                assertThatThrownBy(caller::run)
                    .isInstanceOf(CancellationException.class)
                    .cause()
                    .isSameAs(thrown);
                assertThat(Thread.interrupted()).isFalse();
              }
              return 0;
            });
  }

  @Test
  void aLoneTasksFailureIsNotReplacedByThatOfTheTaskItForked() throws Exception {
    asCaller(
        () -> {
          RuntimeException first = new IllegalStateException("first");
          try (TaskGroup group = TaskGroup.open()) {
            group.run(
                () -> {
                  group.run(
                      () -> {
                        throw new IllegalArgumentException("second");
                      });
                  throw first;
                });
            Throwable thrown = catchThrowable(group::await);
            assertThat(Stream.concat(Stream.of(thrown), Stream.of(thrown.getSuppressed())))
                .contains(first);
          }
        });
  }
}
