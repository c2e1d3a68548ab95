package dev.baton.thread;

import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.policy.SchedulerPolicy;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Threads and wake-ups follow the work, not the size of the pool. */
class IdleTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private static List<Thread> batonThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("baton-"))
        .toList();
  }

  @Test
  void startsNoWorkerWithoutWork() {
    assertThat(fixtures.create(4).metrics().contexts()).isZero();
  }

  @Test
  void anIdleRuntimeComesToCompleteRest() {
    Scheduler scheduler =
        fixtures.create(2, SchedulerPolicy.builder().keepAlive(Duration.ofHours(1)));
    assertThat(scheduler.invoke(() -> TaskGroupTest.fibonacci(25))).isEqualTo(75_025);
    assertThat(batonThreads()).isNotEmpty().allMatch(Thread::isDaemon);
    awaitRest();
  }

  @Test
  void soDoesOneWhoseOnlyTaskHasForkedAndThenBlocked() throws Exception {
    CountDownLatch forked = new CountDownLatch(1);
    CountDownLatch ended = new CountDownLatch(1);
    Future<Boolean> task =
        fixtures
            .create(2)
            .submit(
                () -> {
                  TaskGroupTest.fibonacci(10);
                  forked.countDown();
                  synchronized (
                      this) { // Before JDK 24 this also keeps a virtual thread on its carrier.
                    return ended.await(1, HOURS);
                  }
                });
    forked.await();
    awaitRest();
    ended.countDown();
    assertThat(task.get()).isTrue();
  }

  @SuppressWarnings("deprecation") // threadId() needs JDK 19.
  private static void awaitRest() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    // A periodic wake-up would use some CPU in every window, and the test would time out.
    eventually(
        () -> {
          List<Thread> all = batonThreads();
          long before =
              all.stream().mapToLong(thread -> threads.getThreadCpuTime(thread.getId())).sum();
          LockSupport.parkNanos(Duration.ofMillis(600).toNanos());
          return before
              == all.stream().mapToLong(thread -> threads.getThreadCpuTime(thread.getId())).sum();
        });
  }

  @Test
  void aTrickleWakesOneWorkerATaskOnThirtyTwo() {
    Scheduler scheduler = fixtures.create(32);
    for (int task = 0; task < 100; task++) {
      scheduler.invoke(() -> 1);
      eventually(() -> scheduler.metrics().activeProcessors() == 0);
    }
    // A worker that is held up, as by class loading, is replaced by one more.
    SchedulerMetrics metrics = scheduler.metrics();
    assertThat(metrics.wakeUps()).isBetween(100L, 110 + metrics.revocations());
    assertThat(metrics.contexts() - metrics.revocations()).isLessThanOrEqualTo(3);
  }

  @Test
  void aChainDoesNotWakeAPeerForEachLink() throws InterruptedException {
    Scheduler scheduler = fixtures.create(4);
    CountDownLatch done = new CountDownLatch(1);
    chain(scheduler, 100_000, done);
    done.await();
    assertThat(scheduler.metrics().wakeUps()).isLessThan(1_000);
  }

  private static void chain(Scheduler scheduler, int left, CountDownLatch done) {
    scheduler.execute(left == 0 ? done::countDown : () -> chain(scheduler, left - 1, done));
  }
}
