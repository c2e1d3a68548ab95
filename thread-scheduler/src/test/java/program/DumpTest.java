package program;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Outside Baton's packages, since a dump leaves their frames out. */
@SuppressWarnings({"FutureReturnValueIgnored", "LockNotBeforeTry"}) // These tasks never finish.
class DumpTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private static String dumpThatSays(String finding, Scheduler scheduler) {
    String[] dump = new String[1];
    eventually(
        () -> {
          dump[0] = scheduler.dump();
          return dump[0].contains(finding);
        });
    return dump[0];
  }

  private static SchedulerPolicy.Builder named(String name) {
    return SchedulerPolicy.builder().name(name);
  }

  private static int takeBoth(Lock first, Lock second, CountDownLatch holding)
      throws InterruptedException {
    first.lock();
    try {
      holding.countDown();
      holding.await();
      second.lockInterruptibly();
      second.unlock();
      return 0;
    } finally {
      first.unlock();
    }
  }

  @Test
  void findsACycleThroughTwoSchedulersAndTwoKindsOfLock() {
    Scheduler left = fixtures.create(1, named("left"));
    Scheduler right = fixtures.create(1, named("right"));
    Lock batons = Locks.newLock();
    Lock jdks = new ReentrantLock();
    CountDownLatch holding = new CountDownLatch(2);
    left.submit(() -> takeBoth(batons, jdks, holding));
    right.submit(() -> takeBoth(jdks, batons, holding));

    assertThat(dumpThatSays("WAIT CYCLE", left))
        .containsPattern("left-worker-1 waits for .*ReentrantLock.*, held by right-worker-1")
        .containsPattern("right-worker-1 waits for lock @\\w+, held by left-worker-1")
        .contains("at program.DumpTest.takeBoth(DumpTest.java:")
        .doesNotContain("Scheduler right");
    assertThat(Scheduler.dumpAll())
        .containsSubsequence("WAIT CYCLE", "Scheduler left", "Scheduler right");
    assertThat(fixtures.create(1).dump()).startsWith("No wait cycle");
  }

  @Test
  void findsACycleThroughAnOutsideThreadAndATaskGroup() {
    Scheduler scheduler = fixtures.create(1, named("shop"));
    Lock lock = Locks.newLock();
    Thread outsider =
        new Thread(
            new FutureTask<>(
                () -> {
                  lock.lock();
                  return scheduler.invoke(
                      () -> takeBoth(Locks.newLock(), lock, new CountDownLatch(1)));
                }),
            "outsider");
    outsider.start();

    assertThat(dumpThatSays("WAIT CYCLE", scheduler))
        .containsPattern("outsider waits for task group @\\w+, run by shop-worker-1")
        .containsPattern("shop-worker-1 waits for lock @\\w+, held by outsider");
  }

  @Test
  void findsFuturesThatWaitForEachOther() throws InterruptedException {
    Scheduler scheduler = fixtures.create(2);
    CompletableFuture<Future<?>> later = new CompletableFuture<>();
    CountDownLatch begun = new CountDownLatch(1);
    Future<?> first =
        scheduler.submit(
            () -> {
              begun.countDown();
              return later.get().get();
            });
    begun.await();
    Future<?> second = scheduler.submit(() -> first.get());
    dumpThatSays("waits for future", scheduler);
    later.complete(second);

    assertThat(dumpThatSays("WAIT CYCLE", scheduler))
        .containsPattern("waits for future @\\w+, run by");
  }

  @Test
  void manyWaitersMakeOneEntryAndNoCycle() {
    Scheduler scheduler = fixtures.create(2);
    Event never = new Event();
    for (int task = 0; task < 20; task++) {
      scheduler.submit(
          () -> {
            never.await();
            return 0;
          });
    }
    scheduler.submit(() -> Context.blocking(() -> new CompletableFuture<>().get()));

    dumpThatSays("in a blocking section", scheduler);
    assertThat(dumpThatSays("and 17 more, group default, waits for event @", scheduler))
        .startsWith("No wait cycle")
        .containsOnlyOnce("in dev.baton.Event.await");
    assertThat(scheduler.metrics().blockedContexts()).isEqualTo(21);
  }

  @Test
  void pointsOutAStalledWorkerAndTheGroupThatItStarves() {
    // Once work is queued, any brief sleep of the worker could give its CPU to a second context.
    Scheduler scheduler = fixtures.create(1, named("shop").maxContexts(1));
    scheduler.createGroup("reports").execute(DumpTest::hog);
    assertThat(dumpThatSays("STALLED", scheduler))
        .containsPattern("CPU 0: shop-worker-1, group reports, on one task for at least \\d")
        .contains("STALLED: shop-worker-1 has kept CPU 0", "program.DumpTest.hog");

    scheduler.createGroup("check\nout").execute(() -> {});
    assertThat(dumpThatSays("STARVED", scheduler)).contains("group check?out of shop has 1 queued");
  }

  private static void hog() {
    computeUntil(() -> false);
  }

  @Test
  void pointsOutAWorkerThatComputesOnAfterLosingItsVirtualProcessor() throws Exception {
    Scheduler scheduler = fixtures.create(1, named("shop"));
    Object monitor = new Object();
    CountDownLatch begun = new CountDownLatch(1);
    synchronized (monitor) {
      scheduler.execute(
          () -> {
            begun.countDown();
            synchronized (monitor) {
              hog();
            }
          });
      begun.await();
      scheduler.submit(() -> {}).get();
    }

    assertThat(dumpThatSays("STALLED", scheduler)).contains("shop-worker-1", "DumpTest.hog");
  }

  @Test
  void pointsOutLimits() {
    Scheduler bounded = fixtures.create(2, named("bounded").maxInFlight(1).maxQueued(2));
    Scheduler few = fixtures.create(1, named("few").maxContexts(1));
    for (int task = 0; task < 3; task++) {
      bounded.submit(() -> new CompletableFuture<>().get());
      few.submit(() -> Context.blocking(() -> new CompletableFuture<>().get()));
    }

    assertThat(dumpThatSays("maxQueued of 2", bounded))
        .contains("maxInFlight of 1 tasks under way, and holds back 2");
    assertThat(dumpThatSays("LIMIT", few))
        .contains("few has 1 contexts, its maxContexts, and 2 queued");
  }
}
