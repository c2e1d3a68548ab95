package dev.baton.fork;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.Action;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.thread.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groups with more tasks than a batch holds, or than the opener counts by itself. */
class FlatGroupTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @ParameterizedTest
  @ValueSource(ints = {63, 64, 126, 127, 128, 254, 255, 5_000})
  void runEachTaskOnceFromAnywhere(int tasks) {
    for (int processors : new int[] {1, 4}) {
      Scheduler scheduler = fixtures.create(processors);
      assertThat(scheduler.invoke(() -> countRuns(tasks))).containsOnly(2);
      try (Scheduler.Attachment unused = scheduler.attach()) {
        assertThat(countRuns(tasks)).containsOnly(2);
      }
    }
  }

  /**
   * Runs every task in each of two rounds: forked by the opener, and then by the group's own task.
   */
  private static int[] countRuns(int tasks) {
    AtomicIntegerArray runs = new AtomicIntegerArray(tasks);
    try (TaskGroup group = TaskGroup.open()) {
      Action forkAll =
          () ->
              IntStream.range(0, tasks)
                  .forEach(task -> group.run(() -> runs.incrementAndGet(task)));
      IntStream.range(0, tasks).forEach(task -> group.run(() -> runs.incrementAndGet(task)));
      group.await();
      group.run(forkAll);
      group.await();
    }
    return IntStream.range(0, tasks).map(runs::get).toArray();
  }

  @Test
  void stopAStolenBatchAtItsFirstFailure() {
    Scheduler scheduler = fixtures.create(1);
    AtomicInteger runs = new AtomicInteger();
    CountDownLatch forked = new CountDownLatch(1);
    occupy(scheduler, forked);
    try (Scheduler.Attachment unused = scheduler.attach();
        TaskGroup group = TaskGroup.open()) {
      List<Task<Integer>> tasks = new ArrayList<>();
      while (tasks.size() < 200) {
        tasks.add(group.fork(() -> 1 / (10 - runs.incrementAndGet())));
      }
      forked.countDown();
      eventually(group::isCancelled);
      assertThatThrownBy(group::await).isInstanceOf(ArithmeticException.class);
      assertThat(runs).hasValue(10);
      assertThat(tasks.stream().map(task -> catchThrowable(task::result)).filter(Objects::nonNull))
          .hasSize(191)
          .filteredOn(ArithmeticException.class::isInstance)
          .hasSize(1);
    }
  }

  @Test
  void areCancelledByShutdownNowWhileEveryWorkerIsStuck() {
    Scheduler scheduler = fixtures.create(1);
    CountDownLatch ended = new CountDownLatch(1);
    occupy(scheduler, ended);
    try (Scheduler.Attachment unused = scheduler.attach();
        TaskGroup group = TaskGroup.open()) {
      Task<Integer> task = group.fork(() -> 1);
      assertThat(scheduler.shutdownNow()).isEmpty();
      assertThatThrownBy(task::result).isInstanceOf(CancellationException.class);
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    } finally {
      ended.countDown();
    }
  }

  private static void occupy(Scheduler scheduler, CountDownLatch until) {
    AtomicBoolean started = new AtomicBoolean();
    scheduler.execute(
        () -> {
          started.set(true);
          computeUntil(() -> until.getCount() == 0);
        });
    eventually(started::get);
  }
}
