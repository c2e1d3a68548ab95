package dev.baton.clients;

import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.ScheduleGroup;
import dev.baton.TaskGroup;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CompletableFutureTest extends OnEachPolicy {
  @Test
  void aLongChainRunsEachStageOnce() {
    ScheduleGroup group = scheduler.createGroup("odd stages");
    CompletableFuture<Integer> first = new CompletableFuture<>();
    CompletableFuture<Integer> last = first;
    for (int stage = 0; stage < 10_000; stage++) {
      last = last.thenApplyAsync(n -> onScheduler(n + 1), stage % 2 == 0 ? scheduler : group);
    }
    first.complete(0);
    assertThat(last.join()).isEqualTo(10_000);
  }

  @Test
  void aTreeOfCombinedStagesAddsUp() {
    assertThat(sum(0, 4_096).join()).isEqualTo(4_095 * 4_096 / 2);
  }

  private CompletableFuture<Integer> sum(int from, int to) {
    int middle = (from + to) / 2;
    return supplyAsync(() -> onScheduler(from), scheduler)
        .thenCompose(
            first ->
                middle == from
                    ? CompletableFuture.completedFuture(first)
                    : sum(from, middle).thenCombineAsync(sum(middle, to), Integer::sum, scheduler));
  }

  @Test
  void aFailureSkipsToTheStageThatHandlesIt() {
    RuntimeException failure = new IllegalStateException("no stock");
    CompletableFuture<Object> handled =
        runAsync(
                () -> {
                  throw failure;
                },
                scheduler)
            .<Object>thenApplyAsync(nothing -> "shipped", scheduler)
            .exceptionallyAsync(thrown -> onScheduler(thrown.getCause()), scheduler);
    assertThat(handled.join()).isSameAs(failure);
  }

  @Test
  void aCancelledStageNeverRuns() {
    AtomicBoolean ran = new AtomicBoolean();
    CompletableFuture<Void> gate = new CompletableFuture<>();
    CompletableFuture<Void> stage = gate.thenRunAsync(() -> ran.set(true), scheduler);
    CompletableFuture<Throwable> heard = stage.handleAsync((nothing, thrown) -> thrown, scheduler);
    stage.cancel(true);
    gate.complete(null);
    assertThat(heard.join()).isInstanceOf(CancellationException.class);
    scheduler.close();
    assertThat(ran).isFalse();
  }

  @Test
  void aStageOutlivesTheCancelledGroupThatStartedIt() {
    CompletableFuture<CompletableFuture<Integer>> started = new CompletableFuture<>();
    scheduler.invoke(
        () -> {
          try (TaskGroup group = TaskGroup.open()) {
            group.run(
                () -> {
                  group.cancel();
                  started.complete(supplyAsync(() -> scheduler.invoke(() -> 7), scheduler));
                });
            return group.awaitStatus();
          }
        });
    assertThat(started.join().join()).isEqualTo(7);
  }

  @Test
  void delaysAndTimeoutsResumeOnTheScheduler() {
    long start = System.nanoTime();
    long ran =
        supplyAsync(
                () -> onScheduler(System.nanoTime()), delayedExecutor(20, MILLISECONDS, scheduler))
            .join();
    assertThat(ran - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(20));

    CompletableFuture<Throwable> late =
        new CompletableFuture<Throwable>()
            .orTimeout(10, MILLISECONDS)
            .exceptionallyAsync(this::onScheduler, scheduler);
    assertThat(late.join()).isInstanceOf(TimeoutException.class);
  }

  @Test
  void tasksMayJoinTasksThatAreQueuedBehindThem() {
    assertThat(depth(30)).isEqualTo(30);
  }

  private int depth(int levels) {
    return levels == 0 ? 0 : supplyAsync(() -> depth(levels - 1), scheduler).join() + 1;
  }

  @Test
  void closeFinishesAcceptedStagesAndLaterOnesFail() {
    List<CompletableFuture<Integer>> accepted =
        IntStream.range(0, 1_000).mapToObj(i -> supplyAsync(() -> i, scheduler)).toList();
    CompletableFuture<Void> gate = new CompletableFuture<>();
    CompletableFuture<Void> late = gate.thenRunAsync(() -> {}, scheduler);
    scheduler.close();
    assertThat(accepted.stream().mapToInt(future -> future.getNow(0)).sum()).isEqualTo(499_500);

    gate.complete(null);
    assertThatThrownBy(late::join)
        .isInstanceOf(CompletionException.class)
        .hasCauseInstanceOf(RejectedExecutionException.class);
  }
}
