package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.Context;
import dev.baton.DeadlineExceededException;
import dev.baton.Event;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.TaskSet;
import java.io.IOException;
import java.time.Duration;
import java.util.NoSuchElementException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class TaskSetTest extends EveryShape {
  private TaskSet<String> openSet() {
    try (Scheduler.Attachment attached = scheduler.attach()) {
      return TaskSet.open();
    }
  }

  private static Callable<String> after(Event event, String result) {
    return () -> {
      event.await();
      return result;
    };
  }

  private static Callable<String> failing(Exception failure) {
    return () -> {
      throw failure;
    };
  }

  @Test
  void tasksComeAsTheyFinishAndAFailureCancelsNoOther() throws Exception {
    onWorker(
        () -> {
          try (TaskSet<String> set = TaskSet.open()) {
            Event go = new Event();
            TaskSet.Member<String> slow = set.fork(after(go, "slow"));
            TaskSet.Member<String> broken = set.fork(failing(new IOException()));
            assertThat(set.awaitNext()).isSameAs(broken);
            assertThatThrownBy(broken::result).hasCauseInstanceOf(IOException.class);
            assertThatIllegalStateException().isThrownBy(slow::result);

            assertThat(set.fork(() -> "single").await()).isEqualTo("single");
            go.set();
            assertThat(set.awaitNext().result()).isEqualTo("slow");
            assertThat(set.hasNext()).isFalse();
            assertThatThrownBy(set::awaitNext).isInstanceOf(NoSuchElementException.class);
          }
        });
  }

  @Test
  void theFirstSuccessWinsAndCancelsTheOthers() throws Exception {
    Event started = new Event();
    AtomicBoolean stopped = new AtomicBoolean();
    try (TaskSet<String> set = openSet()) {
      set.fork(failing(new IOException()));
      assertThat(set.awaitSuccess(NEVER)).isFalse();
      TaskSet.Member<String> loser =
          set.fork(
              () -> {
                try {
                  started.set();
                  return after(new Event(), "loser").call();
                } finally {
                  stopped.set(true);
                }
              });
      assertThat(set.awaitSuccess(BRIEF)).isFalse();
      set.fork(after(started, "winner"));
      assertThat(set.awaitFirstSuccess()).isEqualTo("winner");
      assertThatThrownBy(loser::await).isExactlyInstanceOf(CancellationException.class);
    }
    assertThat(stopped).isTrue();
  }

  @Test
  void ifAllFailTheFirstExceptionCarriesTheOthers() throws Exception {
    RuntimeException first = new IllegalStateException("first");
    RuntimeException second = new IllegalStateException("second");
    try (TaskSet<String> set = openSet()) {
      assertThatThrownBy(set::awaitFirstSuccess).isInstanceOf(NoSuchElementException.class);
      set.fork(failing(first));
      set.awaitSuccess(NEVER);
      set.fork(failing(second));
      assertThatThrownBy(set::awaitFirstSuccess).isSameAs(first).hasSuppressedException(second);
    }
  }

  @Test
  void closeThrowsAFailureThatNobodyHasHad() throws Exception {
    RuntimeException failure = new IllegalStateException();
    TaskSet<String> set = openSet();
    set.fork(failing(failure));
    set.awaitSuccess(NEVER);
    assertThatThrownBy(set::close).isSameAs(failure);
    set.close();
    assertThatIllegalStateException().isThrownBy(() -> set.fork(() -> ""));
  }

  @Test
  void closeDoesNotThrowAgainAnExceptionThatTwoTasksShare() {
    RuntimeException shared = new IllegalStateException();
    assertThatThrownBy(
            () -> {
              try (TaskSet<String> set = openSet()) {
                set.fork(failing(shared));
                set.fork(failing(shared));
                set.awaitSuccess(NEVER);
                set.awaitNext().result();
              }
            })
        .isSameAs(shared);
  }

  @Test
  void aDeadlineHandsOutWhatIsThereAndThenSaysSo() throws Exception {
    try (TaskSet<String> set = openSet()) {
      set.fork(() -> "in time");
      set.fork(after(new Event(), "late"));
      set.awaitSuccess(NEVER);
      set.cancelAfter(BRIEF);
      assertThat(set.awaitNext().result()).isEqualTo("in time");
      assertThatThrownBy(set::awaitNext).isInstanceOf(DeadlineExceededException.class);
      assertThat(set.hasNext()).as("a partial result must not pass for the whole").isTrue();
    }
  }

  @Test
  void itIsCancelledWithTheTaskThatOpenedIt() throws Exception {
    Event started = new Event();
    try (TaskGroup group = openGroup()) {
      group.run(
          () -> {
            try (TaskSet<String> set = TaskSet.open()) {
              set.fork(
                  () -> {
                    started.set();
                    return after(new Event(), "never").call();
                  });
              set.awaitNext();
            }
          });
      started.await();
      group.cancel();
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    }
  }

  @Test
  void aStuckTaskIsLeftBehindCountedShownAndReported() throws Exception {
    CountDownLatch stuck = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    IOException late = new IOException("timed out at last");
    TaskSet<String> set = openSet();
    try (set) {
      set.leaveBehindAfter(BRIEF);
      set.fork(
          () -> {
            stuck.countDown();
            release.await();
            throw late;
          });
      stuck.await();
    }
    assertThat(set.leftBehind()).isEqualTo(1);
    assertThat(scheduler.tasksLeftBehind()).isEqualTo(1);
    assertThat(scheduler.dump()).contains("LEFT BEHIND: ");

    release.countDown();
    eventually(() -> scheduler.tasksLeftBehind() == 0);
    assertThat(fixtures.uncaught).containsExactly(late);
    fixtures.uncaught.clear();
  }

  @Test
  void noOuterWaitGetsStuckInALosersWork() throws Exception {
    CountDownLatch stuck = new CountDownLatch(4);
    CountDownLatch release = new CountDownLatch(1);
    Action silent =
        () -> {
          stuck.countDown();
          Context.blocking(() -> release.await());
        };
    Action request =
        () -> {
          try (TaskSet<String> set = TaskSet.open()) {
            set.leaveBehindAfter(Duration.ZERO);
            set.fork(
                () -> {
                  Parallel.invoke(silent, silent, silent, silent);
                  return "";
                });
            Context.blocking(() -> stuck.await());
          }
        };
    onWorker(() -> Parallel.invoke(request, () -> {}));
    assertThat(scheduler.tasksLeftBehind()).isEqualTo(1);
    release.countDown();
  }

  @Test
  void aTaskCannotCloseItsOwnSet() {
    try (TaskSet<String> set = openSet()) {
      TaskSet.Member<String> task =
          set.fork(
              () -> {
                set.close();
                return "";
              });
      assertThatIllegalStateException().isThrownBy(task::await).withMessageContaining("its own");
    }
  }

  @Test
  void stoppingTheSchedulerEndsAnOutsideWait() {
    try (TaskSet<String> set = openSet()) {
      for (int task = 0; task < 20; task++) {
        set.fork(after(new Event(), "never"));
      }
      Sleeper waiter = Sleeper.outside(set::awaitFirstSuccess);
      scheduler.shutdownNow();
      assertThat(waiter.ending()).isInstanceOf(CancellationException.class);
      assertThatThrownBy(() -> set.fork(() -> "")).isInstanceOf(RejectedExecutionException.class);
    }
  }

  @Test
  void aValueThatComesAfterACancellationIsNoSuccess() throws Exception {
    Event begun = new Event();
    fixtures
        .create(2)
        .invoke(
            () -> {
              TaskSet.Member<String> cutShort;
              try (TaskSet<String> set = TaskSet.open()) {
                cutShort =
                    set.fork(
                        () -> {
                          begun.set();
                          while (!Cancellation.isRequested()) {
                            Thread.onSpinWait();
                          }
                          return "half";
                        });
                begun.await();
              }
              return assertThatThrownBy(cutShort::result).isInstanceOf(CancellationException.class);
            });
  }

  @Test
  void aFailureJustAfterTheDeadlineDoesNotHideIt() {
    IllegalStateException timeout = new IllegalStateException();

    try (TaskSet<String> set = openSet()) {
      set.fork(
          () -> {
            set.cancelAfter(Duration.ofMillis(2));

            while (!Cancellation.timeLeft().orElseThrow().isZero()) {
              Thread.onSpinWait();
            }
            throw timeout;
          });
      assertThatThrownBy(set::awaitNext).isInstanceOf(DeadlineExceededException.class);
    }
    assertThat(fixtures.uncaught).containsExactly(timeout);
    fixtures.uncaught.clear();
  }
}
