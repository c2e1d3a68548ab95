package dev.baton.usermode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Location;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerKind;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.resource.Topology;
import dev.baton.thread.WatcherlessEnvironment;
import dev.baton.waiting.ExecutionContext;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

@EnabledForJreRange(min = JRE.JAVA_21)
class VirtualThreadsTest extends OnUserMode {
  @Test
  void aThreadRunsOnTheSchedulersCarriersAndForksThere() throws Exception {
    Scheduler scheduler = create(Topology.uniform(1, 2), SchedulerPolicy.builder().name("web"));
    LongAdder sum = new LongAdder();
    Thread thread =
        VirtualThreads.factory(scheduler)
            .newThread(
                checked(
                    () -> {
                      Thread.sleep(1);
                      assertThat(Thread.currentThread().toString()).contains("@web-");
                      assertThat(Scheduler.current()).isSameAs(scheduler);
                      Parallel.forRange(0, 1_000, sum::add);
                    }));
    thread.start();
    thread.join();
    assertThat(sum.sum()).isEqualTo(499_500);
    assertThat(VirtualThreads.obstacle()).isEmpty();
  }

  @Test
  void anEndedThreadDoesNotKeepItsScheduler() throws Exception {
    List<Thread> kept = new ArrayList<>();
    WeakReference<Scheduler> scheduler = runThreadsAndClose(kept);
    eventually(
        () -> {
          System.gc();
          return scheduler.refersTo(null);
        });
    assertThat(kept).noneMatch(Thread::isAlive);
  }

  private static WeakReference<Scheduler> runThreadsAndClose(List<Thread> threads)
      throws Exception {
    try (Scheduler scheduler =
        Scheduler.create(SchedulerPolicy.builder().kind(SchedulerKind.USER_MODE).build())) {
      threads.add(scheduler.invoke(Thread::currentThread));
      threads.add(VirtualThreads.factory(scheduler).newThread(Scheduler::current));
      threads.get(1).start();
      return new WeakReference<>(scheduler);
    }
  }

  @Test
  void aThreadWhoseHandlerThrowsStillLetsTheSchedulerClose() {
    Scheduler scheduler = create(1);
    Runnable failing =
        () -> {
          throw new IllegalStateException();
        };
    Thread thread = VirtualThreads.factory(scheduler).newThread(failing);
    thread.setUncaughtExceptionHandler((source, failure) -> failing.run());
    thread.start();
    scheduler.close();
    assertThat(thread.isAlive()).isFalse();
  }

  @Test
  void shutdownRefusesNewThreadsAndStillResumesASleeper() throws Exception {
    Scheduler scheduler = create(1);
    ThreadFactory factory = VirtualThreads.factory(scheduler);
    CountDownLatch wake = new CountDownLatch(1);
    Thread sleeper = factory.newThread(checked(wake::await));
    Thread late = factory.newThread(() -> {});
    sleeper.start();
    eventually(() -> sleeper.getState() == Thread.State.WAITING);

    scheduler.shutdown();
    assertThatThrownBy(late::start).isInstanceOf(RejectedExecutionException.class);
    assertThat(scheduler.isTerminated()).isFalse();
    wake.countDown();
    scheduler.close();
    assertThat(sleeper.isAlive()).isFalse();
  }

  @Test
  void shutdownNowInterruptsThreadsEvenBeforeTheirFirstTurn() throws Exception {
    Scheduler scheduler = create(1);
    AtomicInteger interrupted = new AtomicInteger();
    Runnable sleeping =
        () -> {
          try {
            Thread.sleep(Long.MAX_VALUE);
          } catch (InterruptedException expected) {
            interrupted.incrementAndGet();
          }
        };
    Thread asleep = VirtualThreads.factory(scheduler).newThread(sleeping);
    asleep.start();
    eventually(() -> asleep.getState() == Thread.State.TIMED_WAITING);
    occupy(scheduler);
    VirtualThreads.factory(scheduler).newThread(sleeping).start();

    assertThat(scheduler.shutdownNow()).isEmpty();
    released.set(true);
    scheduler.close();
    assertThat(interrupted).hasValue(2);
  }

  @Test
  void underTheFairProtocolAQuietGroupOvertakesAFlood() throws Exception {
    Scheduler scheduler =
        createUnwatched(SchedulerPolicy.builder().protocol(SchedulingProtocol.FAIR));
    ThreadFactory noisy = VirtualThreads.factory(scheduler.createGroup("noisy"));
    ThreadFactory quiet = VirtualThreads.factory(scheduler.createGroup("quiet"));
    List<String> order = new CopyOnWriteArrayList<>();
    occupy(scheduler);
    for (int request = 0; request < 200; request++) {
      noisy.newThread(() -> order.add("noisy")).start();
    }
    quiet.newThread(() -> order.add("quiet")).start();
    released.set(true);
    scheduler.close();
    assertThat(order).hasSize(201);
    assertThat(order.indexOf("quiet")).isLessThan(5);
  }

  @Test
  void aThreadStartsAndResumesOnItsGroupsNode() throws Exception {
    Scheduler scheduler =
        create(new WatcherlessEnvironment(Topology.uniform(3, 2)), SchedulerPolicy.builder());
    for (int node : List.of(2, 0, 1)) {
      List<Integer> seen = new CopyOnWriteArrayList<>();
      CountDownLatch wake = new CountDownLatch(1);
      Thread thread =
          VirtualThreads.factory(scheduler.createGroup("shard", Location.node(node)))
              .newThread(
                  checked(
                      () -> {
                        seen.add(ExecutionContext.current().node());
                        wake.await();
                        seen.add(ExecutionContext.current().node());
                      }));
      // A carrier that is still looking for work takes it from any node.
      eventually(() -> scheduler.metrics().activeProcessors() == 0);
      thread.start();
      eventually(() -> !seen.isEmpty() && scheduler.metrics().activeProcessors() == 0);
      wake.countDown();
      thread.join();
      assertThat(seen).containsExactly(node, node);
    }
  }

  @Test
  void aThreadStartsEvenAtTheContextLimit() throws Exception {
    Scheduler scheduler = create(Topology.uniform(1, 1), SchedulerPolicy.builder().maxContexts(1));
    Thread thread = VirtualThreads.factory(scheduler).newThread(() -> released.set(true));
    scheduler
        .submit(
            checked(
                () -> {
                  thread.start();
                  thread.join();
                }))
        .get();
    assertThat(released).isTrue();
  }

  @Test
  void aFailureGoesToTheThreadsOwnHandlerWhichMayBlock() throws Exception {
    Scheduler scheduler = create(1);
    CompletableFuture<Throwable> handled = new CompletableFuture<>();
    Thread thread =
        VirtualThreads.factory(scheduler)
            .newThread(
                () -> {
                  throw new ArithmeticException();
                });
    thread.setUncaughtExceptionHandler(
        (failed, failure) -> {
          checked(() -> Thread.sleep(5)).run();
          handled.complete(failure);
        });
    thread.start();
    scheduler.close();
    assertThat(handled.getNow(null)).isInstanceOf(ArithmeticException.class);
  }

  private void occupy(Scheduler scheduler) throws InterruptedException {
    scheduler.execute(this::hog);
    hogging.await();
  }
}
