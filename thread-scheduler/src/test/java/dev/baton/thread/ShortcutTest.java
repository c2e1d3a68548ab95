package dev.baton.thread;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.computeUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.fork.ForkContext;
import dev.baton.waiting.ExecutionContext;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The ways in which a worker saves a visit to a queue. None may hide work from the others. */
class ShortcutTest {
  private static final int TASKS = 100;

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  /** The thief stays in the first of its burst until all the others have run. */
  @Test
  void siblingsThatAThiefTookCanBeStolenBack() {
    List<Integer> ran = new CopyOnWriteArrayList<>();
    AtomicBoolean thiefIsBusy = new AtomicBoolean();
    AtomicBoolean forked = new AtomicBoolean();
    AtomicInteger withThief = new AtomicInteger(-1);
    Scheduler scheduler = fixtures.createUnwatched(2);
    scheduler.invoke(
        () -> {
          try (TaskGroup group = TaskGroup.open()) {
            group.run(
                () -> {
                  thiefIsBusy.set(true);
                  computeUntil(forked::get);
                });
            computeUntil(thiefIsBusy::get); // So that the next steal finds a long queue.
            group.run(
                () -> {
                  withThief.set(queuedHere());
                  computeUntil(() -> ran.size() == TASKS);
                });
            IntStream.range(0, TASKS).forEach(task -> group.run(() -> ran.add(task)));
            forked.set(true);
            computeUntil(() -> withThief.get() >= 0);
            group.await();
          }
          return null;
        });
    assertThat(ran).hasSize(TASKS).doesNotHaveDuplicates();
    assertThat(withThief).hasValue(32);
  }

  @Test
  void joinsForkAgainOnceAThiefHasTakenTheirSurplus() {
    Scheduler scheduler = fixtures.createUnwatched(2);
    AtomicBoolean thiefIsBusy = new AtomicBoolean();
    AtomicBoolean stocked = new AtomicBoolean();
    AtomicInteger rightBranches = new AtomicInteger();
    scheduler.execute(
        () -> {
          thiefIsBusy.set(true);
          computeUntil(stocked::get);
        });
    computeUntil(thiefIsBusy::get);
    Callable<Integer> innermost =
        () -> {
          int surplus = queuedHere();
          stocked.set(true);
          computeUntil(() -> rightBranches.get() == surplus);
          Callable<Integer> outlastRight =
              () -> {
                computeUntil(() -> rightBranches.get() > surplus);
                return surplus;
              };
          return Parallel.join(outlastRight, rightBranches::incrementAndGet, (left, right) -> left);
        };
    assertThat(scheduler.invoke(() -> nest(10, innermost, rightBranches))).isEqualTo(3);
    assertThat(rightBranches).hasValue(11);
  }

  private static int nest(int joins, Callable<Integer> innermost, AtomicInteger rightBranches)
      throws Exception {
    return joins == 0
        ? innermost.call()
        : Parallel.join(
            () -> nest(joins - 1, innermost, rightBranches),
            rightBranches::incrementAndGet,
            (left, right) -> left);
  }

  private static int queuedHere() {
    return ((ForkContext) ExecutionContext.current()).queue().size();
  }

  @Test
  void aFutureThatItsSubmitterAwaitsAtOnceLeavesNoEntry() {
    Scheduler scheduler = fixtures.createUnwatched(1);
    AtomicInteger runs = new AtomicInteger();
    scheduler.invoke(
        () -> {
          WeakReference<Future<Integer>> future = submitAndGet(scheduler, runs);
          awaitCollection(future);
          return null;
        });
    scheduler.close();
    assertThat(runs).hasValue(1);
  }

  private static WeakReference<Future<Integer>> submitAndGet(
      Scheduler scheduler, AtomicInteger runs) throws Exception {
    Future<Integer> future = scheduler.submit(runs::incrementAndGet);
    future.get();
    return new WeakReference<>(future);
  }

  @Test
  void awaitingAnOlderFutureLeavesTheNewerTaskQueued() {
    Scheduler scheduler = fixtures.createUnwatched(1);
    List<String> order = new CopyOnWriteArrayList<>();
    scheduler.invoke(
        () -> {
          Future<Boolean> older = scheduler.submit(() -> order.add("older"));
          scheduler.execute(() -> order.add("newer"));
          older.get();
          return order.add("submitter");
        });
    scheduler.close();
    // The older task may end before its submitter has begun to wait, so either can come second.
    assertThat(order).startsWith("older").containsExactlyInAnyOrder("older", "submitter", "newer");
  }
}
