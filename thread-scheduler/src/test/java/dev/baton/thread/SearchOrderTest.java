package dev.baton.thread;

import static dev.baton.thread.Fixtures.computeUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Location;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.policy.SearchAlgorithm;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The order in which one virtual processor runs chores, as a program sees it. */
class SearchOrderTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final List<String> order = new CopyOnWriteArrayList<>();

  private Scheduler create(int nodes, SchedulerPolicy.Builder policy) {

    return fixtures.create(new Unwatched(nodes, 1), policy.maxConcurrency(1));
  }

  private void queue(Executor executor, String... names) {
    for (String name : names) {
      executor.execute(() -> order.add(name));
    }
  }

  /** Queues work while the only virtual processor is busy, and lets it all run. */
  private void behindGate(Scheduler scheduler, Executor gateGroup, Runnable queuing)
      throws InterruptedException {
    CountDownLatch entered = new CountDownLatch(1);
    AtomicBoolean open = new AtomicBoolean();
    gateGroup.execute(
        () -> {
          entered.countDown();
          computeUntil(open::get);
        });
    entered.await();
    queuing.run();
    open.set(true);
    scheduler.close();
  }

  private void queueThreeGroups(SchedulerPolicy.Builder policy) throws InterruptedException {
    Scheduler scheduler = create(1, policy);
    ScheduleGroup a = scheduler.createGroup("a");
    ScheduleGroup b = scheduler.createGroup("b");
    ScheduleGroup c = scheduler.createGroup("c");
    behindGate(
        scheduler,
        b,
        () -> {
          queue(a, "a1", "a2", "a3");
          queue(b, "b1", "b2");
          queue(c, "c1");
          queue(scheduler, "d1", "d2");
        });
  }

  @Test
  void cacheLocalFinishesAGroupBeforeTheNext() throws InterruptedException {
    queueThreeGroups(SchedulerPolicy.builder());
    assertThat(order).containsExactly("b1", "b2", "c1", "d1", "d2", "a1", "a2", "a3");
  }

  @Test
  void fairTakesTurns() throws InterruptedException {
    queueThreeGroups(SchedulerPolicy.builder().protocol(SchedulingProtocol.FAIR));
    assertThat(order).containsExactly("d1", "a1", "b1", "c1", "d2", "a2", "b2", "a3");
  }

  @Test
  void aPolicysOwnAlgorithmDecides() throws InterruptedException {
    queueThreeGroups(SchedulerPolicy.builder().searchAlgorithm(new ByName()));
    assertThat(order).containsExactly("a1", "a2", "a3", "b1", "b2", "c1", "d1", "d2");
  }

  @Test
  void underAnAlgorithmContextsThatKeepYieldingStarveNothingInTheirGroup() {
    SearchAlgorithm first =
        new SearchAlgorithm() {
          @Override
          public <G extends Candidate> G choose(List<G> ready) {
            return ready.get(0);
          }
        };
    Scheduler scheduler = create(1, SchedulerPolicy.builder().searchAlgorithm(first));
    AtomicBoolean over = new AtomicBoolean();
    Runnable yielder =
        () -> {
          while (!over.get() && !Thread.currentThread().isInterrupted()) {
            Context.yieldNow();
          }
        };
    for (int count = 0; count < 3; count++) {
      scheduler.execute(yielder);
    }
    scheduler.invoke(() -> over.getAndSet(true));
  }

  @Test
  void aFailingAlgorithmIsReportedAndLosesNoWork() throws InterruptedException {
    AtomicInteger failures = new AtomicInteger();
    queueThreeGroups(
        SchedulerPolicy.builder()
            .searchAlgorithm(
                new SearchAlgorithm() {
                  @Override
                  public <G extends Candidate> G choose(List<G> ready) {
                    failures.incrementAndGet();
                    throw new ArithmeticException();
                  }
                }));
    assertThat(order).hasSize(8);
    // A carrier reports on another thread, which the close does not wait for.
    Fixtures.eventually(() -> fixtures.uncaught.size() == failures.get());
    assertThat(fixtures.uncaught).isNotEmpty().allMatch(ArithmeticException.class::isInstance);
    fixtures.uncaught.clear();
  }

  private void queueOnFourNodes(SchedulingProtocol protocol) throws InterruptedException {
    Scheduler scheduler = create(4, SchedulerPolicy.builder().protocol(protocol));
    behindGate(
        scheduler,
        scheduler.createGroup("gate", Location.node(2)),
        () -> {
          for (int node = 0; node < 4; node++) {
            queue(scheduler.createGroup("shard", Location.node(node)), node + "a", node + "b");
          }
        });
  }

  @Test
  void cacheLocalVisitsRingsNearestFirst() throws InterruptedException {
    queueOnFourNodes(SchedulingProtocol.CACHE_LOCAL);
    assertThat(order).containsExactly("2a", "2b", "3a", "3b", "1a", "1b", "0a", "0b");
  }

  @Test
  void fairGoesRoundAllRings() throws InterruptedException {
    queueOnFourNodes(SchedulingProtocol.FAIR);
    // The gate took node 2's turn.
    assertThat(order).containsExactly("3a", "1a", "0a", "2a", "3b", "1b", "0b", "2b");
  }

  private void runFromWorker(SchedulingProtocol protocol, int expected, Consumer<Scheduler> body) {
    Scheduler scheduler = create(1, SchedulerPolicy.builder().protocol(protocol));
    scheduler.execute(() -> body.accept(scheduler));
    Fixtures.eventually(() -> order.size() == expected);
  }

  @Test
  void aWorkersNewestTaskRunsNextAndTheRestInOrder() {
    runFromWorker(
        SchedulingProtocol.CACHE_LOCAL, 4, scheduler -> queue(scheduler, "1", "2", "3", "4"));
    assertThat(order).containsExactly("4", "1", "2", "3");
  }

  @Test
  void underFairAWorkersTasksKeepTheirOrder() {
    runFromWorker(SchedulingProtocol.FAIR, 4, scheduler -> queue(scheduler, "1", "2", "3", "4"));
    assertThat(order).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aGroupKeepsOrderEvenForAWorker() {
    runFromWorker(
        SchedulingProtocol.CACHE_LOCAL,
        3,
        scheduler -> queue(scheduler.createGroup("g"), "1", "2", "3"));
    assertThat(order).containsExactly("1", "2", "3");
  }

  @Test
  void atMostThreeRunNextPicksComeInARow() {
    runFromWorker(
        SchedulingProtocol.CACHE_LOCAL,
        6,
        scheduler -> {
          queue(scheduler, "waiting");
          chain(scheduler, 1);
        });
    assertThat(order).containsExactly("1", "2", "3", "waiting", "4", "5");
  }

  private void chain(Scheduler scheduler, int link) {
    scheduler.execute(
        () -> {
          order.add(Integer.toString(link));
          if (link < 5) {
            chain(scheduler, link + 1);
          }
        });
  }

  @Test
  void outsideTasksKeepTheirOrderThroughManyTurns() throws InterruptedException {
    Scheduler scheduler = create(1, SchedulerPolicy.builder());
    String[] names = IntStream.range(0, 1_000).mapToObj(Integer::toString).toArray(String[]::new);
    behindGate(scheduler, scheduler, () -> queue(scheduler, names));
    assertThat(order).containsExactly(names);
  }

  @Test
  void anAlgorithmSeesEachGroupsPolicyBacklogAndLongestWait() throws InterruptedException {
    Map<String, Long> waits = new ConcurrentHashMap<>();
    List<String> seen = new CopyOnWriteArrayList<>();
    SearchAlgorithm observer =
        new SearchAlgorithm() {
          @Override
          public <G extends Candidate> G choose(List<G> ready) {
            for (G group : ready) {
              seen.add(
                  group.name() + " weighs " + group.policy().weight() + " with " + group.backlog());
              waits.merge(group.name(), group.longestWaitNanos(), Math::max);
            }
            return ready.get(0);
          }
        };
    Scheduler scheduler = create(1, SchedulerPolicy.builder().searchAlgorithm(observer));
    ScheduleGroup old = scheduler.createGroup(GroupPolicy.named("old").weight(3));
    behindGate(
        scheduler,
        scheduler,
        () -> {
          for (int task = 0; task < 20; task++) {
            queue(old, "old");
          }
          Fixtures.computeFor(5_000_000);
          queue(scheduler.createGroup("young"), "young");
        });
    assertThat(seen)
        .contains("old weighs 3 with 20", "young weighs 1 with 1", "old weighs 3 with 1");
    assertThat(waits.get("old")).isGreaterThanOrEqualTo(5_000_000);
  }

  @Test
  void anAlgorithmAlsoDecidesWhoLeavesTheLimit() throws InterruptedException {
    queueThreeGroups(SchedulerPolicy.builder().searchAlgorithm(new ByName()).maxInFlight(1));
    assertThat(order).containsExactly("a1", "a2", "a3", "b1", "b2", "c1", "d1", "d2");
  }

  private static final class ByName implements SearchAlgorithm {
    @Override
    public <G extends Candidate> G choose(List<G> ready) {
      return Collections.min(ready, Comparator.comparing(Candidate::name));
    }
  }

  @Test
  void underFairAChainOfOneGroupsTasksTakesTurnsWithAnotherGroup() throws InterruptedException {
    Scheduler scheduler = create(1, SchedulerPolicy.builder().protocol(SchedulingProtocol.FAIR));
    ScheduleGroup other = scheduler.createGroup("other");
    other.execute(
        () -> {
          chain(scheduler, 1);
          queue(scheduler.createGroup("b"), "b1", "b2", "b3");
        });
    Fixtures.eventually(() -> order.size() == 8);
    assertThat(order).containsExactly("1", "b1", "2", "b2", "3", "b3", "4", "5");
  }
}
