package dev.baton.usermode;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Context;
import dev.baton.Scheduler;
import dev.baton.Task;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SearchAlgorithm;
import dev.baton.resource.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@EnabledForJreRange(min = JRE.JAVA_21)
class ContextsTest extends OnUserMode {
  private static final CountDownLatch INITIALISING = new CountDownLatch(2);
  private static final CountDownLatch INITIALISE = new CountDownLatch(1);

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  @Test
  void choresThatDoNotBlockShareOneVirtualThread() {
    Scheduler scheduler = createUnwatched(SchedulerPolicy.builder().maxContexts(1));
    for (int task = 0; task < 10_000; task++) {
      scheduler.execute(() -> threads.add(Thread.currentThread()));
    }
    scheduler.close();
    assertThat(threads).singleElement().asString().startsWith("VirtualThread");
  }

  @Test
  void blockedTasksNeedNoCarrierAndTheirContextsEndAfterwards() throws Exception {
    Scheduler scheduler = create(2);
    int tasks = 30_000;
    CountDownLatch all = new CountDownLatch(tasks);
    for (int task = 0; task < tasks; task++) {
      scheduler.execute(
          checked(
              () -> {
                threads.add(Thread.currentThread());
                all.countDown();
                all.await();
              }));
    }
    all.await();
    assertThat(threads).hasSize(tasks);
    eventually(() -> threads.stream().filter(Thread::isAlive).count() <= 2 * 128);
    scheduler.close();
    eventually(() -> threads.stream().noneMatch(Thread::isAlive));
  }

  @Test
  void sparesEndAfterTheKeepAlive() throws Exception {
    Scheduler scheduler =
        create(Topology.uniform(1, 2), SchedulerPolicy.builder().keepAlive(Duration.ofMillis(20)));
    Thread context = scheduler.submit(Thread::currentThread).get();
    context.join();
    eventually(() -> scheduler.metrics().contexts() == 0);
    assertThat(scheduler.invoke(() -> "again")).isEqualTo("again");
  }

  @Test
  void atTheContextLimitAParentStillRunsItsOwnForks() {
    Scheduler scheduler = create(Topology.uniform(1, 2), SchedulerPolicy.builder().maxContexts(1));
    boolean ranInline =
        scheduler.invoke(
            () -> {
              try (TaskGroup group = TaskGroup.open()) {
                Task<Thread> child = group.fork(Thread::currentThread);
                Thread.sleep(5); // The carrier is free, and must leave the fork where it is.
                group.await();
                return child.result() == Thread.currentThread();
              }
            });
    assertThat(ranInline).isTrue();
  }

  @Test
  void anInterruptReachesNeitherTheNextChoreNorASparesNextChore() throws Exception {
    Scheduler scheduler = create(1);
    scheduler.execute(() -> Thread.currentThread().interrupt());
    assertThat(scheduler.submit(Thread::interrupted).get()).isFalse();

    Thread context = scheduler.submit(Thread::currentThread).get();
    eventually(() -> scheduler.metrics().activeProcessors() == 0);
    context.interrupt();
    assertThat(scheduler.submit(Thread::interrupted).get()).isFalse();
  }

  @Test
  void tasksQueuedOnALockHeldOutsideAllGetIt() throws Exception {
    Scheduler scheduler = create(Topology.uniform(1, 1), SchedulerPolicy.builder().maxContexts(1));
    ReentrantLock lock = new ReentrantLock(true);
    AtomicInteger holders = new AtomicInteger();
    Runnable locking =
        () -> {
          lock.lock();
          try {
            holders.incrementAndGet();
          } finally {
            lock.unlock();
          }
        };
    lock.lock();
    try {
      VirtualThreads.factory(scheduler).newThread(locking).start();
      scheduler.execute(locking);
      eventually(() -> lock.getQueueLength() == 2);
    } finally {
      lock.unlock();
    }
    scheduler.close();
    assertThat(holders).hasValue(2);
  }

  @Test
  void timersRunOnContextsAndMayBlock() throws Exception {
    Scheduler scheduler = create(1);
    CountDownLatch ticks = new CountDownLatch(3);
    Future<String> once =
        scheduler.schedule(
            () -> {
              ticks.await();
              return Thread.currentThread().toString();
            },
            1,
            MILLISECONDS);
    Future<?> periodic = scheduler.scheduleAtFixedRate(ticks::countDown, 5, 1, MILLISECONDS);
    assertThat(once.get()).startsWith("VirtualThread");
    assertThat(periodic.cancel(false)).isTrue();
  }

  /** A class initialiser pins a virtual thread on every JDK. */
  private static boolean waitPinned() {
    INITIALISING.countDown();
    try {
      INITIALISE.await();
      return true;
    } catch (InterruptedException interrupt) {
      throw new AssertionError(interrupt);
    }
  }

  private static final class First {
    static final boolean DONE = waitPinned();
  }

  private static final class Second {
    static final boolean DONE = waitPinned();
  }

  @Test
  void pinnedCarriersAreReplaced() throws Exception {
    Scheduler scheduler = create(2);
    Future<?> third =
        scheduler.submit(
            checked(
                () -> {
                  INITIALISING.await();
                  INITIALISE.countDown();
                }));
    Future<Boolean> first = scheduler.submit(() -> First.DONE);
    Future<Boolean> second = scheduler.submit(() -> Second.DONE);
    assertThat(first.get() && second.get()).isTrue();
    third.get();
    eventually(() -> scheduler.metrics().overshoots() > 0);
  }

  @Test
  void maxInFlightLimitsTheContextsAndRefusesNoResumption() {
    Scheduler scheduler = createUnwatched(SchedulerPolicy.builder().maxInFlight(16));
    Semaphore connections = new Semaphore(16);
    AtomicInteger served = new AtomicInteger();
    for (int task = 0; task < 5_000; task++) {
      scheduler.execute(
          () -> {
            threads.add(Thread.currentThread());
            assertThat(connections.tryAcquire()).isTrue();
            LockSupport.parkNanos(20_000);
            connections.release();
            served.incrementAndGet();
          });
    }
    scheduler.close();
    assertThat(served).hasValue(5_000);
    assertThat(threads).hasSizeLessThanOrEqualTo(16);
  }

  @Test
  void aVirtualThreadThatATaskStartsOutlivesTheScheduler() throws Exception {
    Scheduler scheduler = create(1);
    CountDownLatch closed = new CountDownLatch(1);
    CompletableFuture<String> child = new CompletableFuture<>();
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    ThreadFactory plain =
        (ThreadFactory)
            Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    Runnable body =
        checked(
            () -> {
              closed.await();
              child.complete(Thread.currentThread().toString());
            });
    scheduler.execute(() -> plain.newThread(body).start());
    scheduler.close();
    closed.countDown();
    assertThat(child.get()).contains("ForkJoinPool");
  }

  /** Taking an unmounted thread's stack trace makes the JDK ask twice to resume it. */
  @Test
  void everyWayToBlockSurvivesStackTracesAndStrayUnparks() throws Exception {
    Scheduler scheduler = create(4);
    int rounds = 1_000;
    AtomicInteger forked = new AtomicInteger();
    Object monitor = new Object();
    int[] guarded = {0};
    List<Future<?>> tasks = new ArrayList<>();
    for (int pair = 0; pair < 8; pair++) {
      BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
      tasks.add(
          scheduler.submit(
              () -> {
                threads.add(Thread.currentThread());
                for (int round = 0; round < rounds; round++) {
                  queue.put(round);
                  synchronized (monitor) {
                    guarded[0]++;
                  }
                  scheduler.execute(() -> threads.add(Thread.currentThread()));
                  Context.yieldNow();
                }
                return null;
              }));
      tasks.add(
          scheduler.submit(
              () -> {
                for (int round = 0; round < rounds; round++) {
                  try (TaskGroup group = TaskGroup.open()) {
                    group.run(forked::incrementAndGet);
                    assertThat(queue.take()).isEqualTo(round);
                    group.await();
                  }
                }
                return null;
              }));
    }
    while (!tasks.stream().allMatch(Future::isDone)) {
      for (Thread thread : threads) {
        assertThat(thread.getStackTrace()).isNotNull();
        LockSupport.unpark(thread);
      }
    }
    for (Future<?> task : tasks) {
      task.get();
    }
    assertThat(guarded[0]).isEqualTo(8 * rounds);
    assertThat(forked).hasValue(8 * rounds);
  }

  /** A policy's own search is the one place where a test can block inside the dispatch loop. */
  @Test
  void aContextThatBlocksWhileSearchingStaysWithItsCarrier() {
    AtomicInteger moved = new AtomicInteger();
    AtomicInteger blocked = new AtomicInteger();
    SearchAlgorithm sleepy =
        new SearchAlgorithm() {
          @Override
          public <G extends Candidate> G choose(List<G> ready) {
            String mounted = Thread.currentThread().toString(); // Names the carrier too.
            LockSupport.parkNanos(50_000);
            blocked.addAndGet(mounted.startsWith("VirtualThread") ? 1 : 0);
            moved.addAndGet(mounted.equals(Thread.currentThread().toString()) ? 0 : 1);
            return ready.get(0);
          }
        };
    Scheduler scheduler =
        create(Topology.uniform(1, 2), SchedulerPolicy.builder().searchAlgorithm(sleepy));
    Executor other = scheduler.createGroup("other");
    AtomicInteger ran = new AtomicInteger();
    for (int task = 0; task < 500; task++) {
      (task % 2 == 0 ? scheduler : other).execute(ran::incrementAndGet);
    }
    scheduler.close();
    assertThat(ran).hasValue(500);
    assertThat(blocked).hasPositiveValue();
    assertThat(moved).hasValue(0);
  }
}
