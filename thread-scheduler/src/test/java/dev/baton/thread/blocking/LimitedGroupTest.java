package dev.baton.thread.blocking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Context;
import dev.baton.DeadlineExceededException;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.thread.Gauge;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class LimitedGroupTest extends EveryShape {
  private final Gauge inFlight = new Gauge();

  private TaskGroup openGroup(int limit) {
    try (Scheduler.Attachment attached = scheduler.attach()) {
      return TaskGroup.open(limit);
    }
  }

  @Test
  void theForkerWaitsAtTheLimit() {
    assertThatIllegalArgumentException().isThrownBy(() -> openGroup(0));
    try (TaskGroup group = openGroup(2)) {
      Event go = new Event();
      group.run(go::await);
      group.run(go::await);
      Sleeper forker = Sleeper.outside(() -> group.run(() -> {}));
      assertThat(forker.hasEnded()).isFalse();
      go.set();
      assertThat(forker.ending()).isNull();
      group.await();
    }
  }

  @Test
  void itsOwnTasksForkWithoutWaitingAndKeepTheLimit() throws Exception {
    Queue<Task<Integer>> tasks = new ConcurrentLinkedQueue<>();
    onWorker(
        () -> {
          try (TaskGroup group = TaskGroup.open(3)) {
            for (int root = 0; root < 5; root++) {
              crawl(group, 4, tasks);
            }
            group.await();
          }
        });
    assertThat(tasks.stream().mapToInt(Task::result).sum()).isEqualTo(5 * 31);
    assertThat(inFlight.peak()).isBetween(1, 3);
  }

  private void crawl(TaskGroup group, int depth, Queue<Task<Integer>> tasks) {
    tasks.add(
        group.fork(
            () -> {
              inFlight.during(
                  () -> {
                    for (int link = 0; depth > 0 && link < 2; link++) {
                      crawl(group, depth - 1, tasks);
                    }
                    Context.yieldNow();
                  });
              return 1;
            }));
  }

  @Test
  void aFailureFreesTheForkerAndTheNextRoundHasEveryPlace() throws Exception {
    RuntimeException failure = new IllegalStateException();
    Queue<Task<Integer>> held = new ConcurrentLinkedQueue<>();
    onWorker(
        () -> {
          try (TaskGroup group = TaskGroup.open(1)) {
            group.run(
                () -> {
                  held.add(group.fork(() -> 1));
                  throw failure;
                });
            Task<Integer> dropped = group.fork(() -> 2);
            assertThatThrownBy(group::await).isSameAs(failure);
            assertThatThrownBy(dropped::result).isInstanceOf(CancellationException.class);
            assertThatThrownBy(held.remove()::result).isInstanceOf(CancellationException.class);

            Task<Integer> again = group.fork(() -> 3);
            group.await();
            assertThat(again.result()).isEqualTo(3);
          }
        });
  }

  @Test
  void aDeadlineOrAnInterruptEndsTheForkersWait() {
    try (TaskGroup group = openGroup(1)) {
      group.run(new Event()::await);
      group.cancelAfter(BRIEF);
      group.run(() -> {});
      assertThatThrownBy(group::await).isInstanceOf(DeadlineExceededException.class);

      group.run(new Event()::await);
      AtomicBoolean flagKept = new AtomicBoolean();
      Sleeper forker =
          Sleeper.outside(
              () -> {
                group.run(() -> {});
                flagKept.set(Thread.interrupted());
              });
      forker.interrupt();
      assertThat(forker.ending()).isNull();
      assertThat(flagKept).isTrue();
      assertThatThrownBy(group::await).isExactlyInstanceOf(CancellationException.class);
    }
  }
}
