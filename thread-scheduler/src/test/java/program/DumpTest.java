package program;

import static dev.baton.thread.Fixtures.computeUntil;
import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.fork.Miscounts;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  private static Thread inBackground(Callable<?> body) {
    Thread thread = new Thread(new FutureTask<>(body), "outsider");
    thread.start();
    return thread;
  }

  private static void takeFrom(BlockingQueue<String> queue, CountDownLatch begun)
      throws InterruptedException {
    begun.countDown();
    queue.take();
  }

  private static void refuse(CountDownLatch siblingBegun) throws InterruptedException {
    siblingBegun.await();
    throw new IllegalStateException("no such\naccount");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void showsWhyAGroupShouldStopAndWhoHasNot(boolean fails) throws InterruptedException {
    Scheduler scheduler = fixtures.create(2, named("shop"));
    BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    CountDownLatch begun = new CountDownLatch(1);
    Future<?> request =
        scheduler.submit(
            () -> {
              try (TaskGroup group = TaskGroup.open()) {
                group.run(() -> takeFrom(queue, begun));
                begun.await();
                group.run(fails ? () -> refuse(begun) : group::cancel);
                return group.awaitStatus();
              }
            });

    dumpThatSays("NOT STOPPED", scheduler);
    String findings =
        dumpThatSays("in java.util.concurrent.LinkedBlockingQueue.take", scheduler)
            .split("\n\n", -1)[0];
    assertThat(findings).contains("at program.DumpTest.takeFrom");
    if (fails) {
      assertThat(findings)
          .containsSubsequence(
              "has failed",
              "will throw java.lang.IllegalStateException: no such?account",
              "at program.DumpTest.refuse");
    } else {
      assertThat(findings).contains("is cancelled").doesNotContain("will throw");
    }
    queue.put("done");
    eventually(request::isDone);
    assertThat(scheduler.dump()).doesNotContain("NOT STOPPED");
  }

  @Test
  void pointsOutAGroupWhoseTasksWaitForOneTooMany() {
    Scheduler scheduler = fixtures.create(2, named("shop"));
    CountDownLatch four = new CountDownLatch(4);
    scheduler.execute(
        () -> {
          try (TaskGroup group = TaskGroup.open()) {
            for (int task = 0; task < 3; task++) {
              group.run(
                  () -> {
                    four.countDown();
                    four.await();
                  });
            }
            group.awaitStatus();
          }
        });

    eventually(() -> four.getCount() == 1);
    assertThat(dumpThatSays("WAITING: task group", scheduler).split("\n\n", -1)[0])
        .containsOnlyOnce("WAITING")
        .contains("in java.util.concurrent.CountDownLatch.await");
    four.countDown();
  }

  @Test
  void pointsOutATaskThatIsCountedAndNowhere() throws InterruptedException {
    Scheduler scheduler = fixtures.create(1);
    try (Scheduler.Attachment unused = scheduler.attach();
        TaskGroup group = TaskGroup.open()) {
      Runnable repair = Miscounts.loseTaskOf(group);
      Thread waiter = inBackground(group::awaitStatus);
      try {
        assertThat(dumpThatSays("LOST", scheduler)).contains("outsider waits for task group @");
      } finally {
        repair.run();
        waiter.join();
      }
    }
  }
}
