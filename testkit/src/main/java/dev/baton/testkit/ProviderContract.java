package dev.baton.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.baton.Action;
import dev.baton.Cadence;
import dev.baton.Cancellation;
import dev.baton.CancellationSource;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.MessageLoop;
import dev.baton.Parallel;
import dev.baton.PeriodicTask;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.spi.SchedulerProvider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What every scheduler must do, as JUnit Jupiter tests. Extend it, and name your provider.
 *
 * <p>The tests ask for a {@code maxConcurrency} of 1 or 2, and assume nothing about which ready
 * task starts first.
 */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class ProviderContract {
  private static final Duration BRIEF = Duration.ofMillis(2);

  protected ProviderContract() {}

  /** The provider under test. */
  protected abstract SchedulerProvider provider();

  /**
   * Runs a test, which calls {@link #provider} and waits only through Baton. A provider that has to
   * be driven overrides this.
   */
  protected void run(Action test) throws Exception {
    test.run();
  }

  private interface Check {
    void on(Scheduler scheduler) throws Exception;
  }

  private void check(int concurrency, Check check) throws Exception {
    check(SchedulerPolicy.builder().maxConcurrency(concurrency), check);
  }

  private void check(SchedulerPolicy.Builder policy, Check check) throws Exception {
    Queue<Throwable> uncaught = new ConcurrentLinkedQueue<>();
    run(
        () -> {
          policy
              .provider(provider())
              .closeTimeout(Duration.ofSeconds(30))
              .uncaughtExceptionHandler((thread, failure) -> uncaught.add(failure));
          Scheduler scheduler = Scheduler.create(policy.build());
          try (scheduler) {
            check.on(scheduler);
          }
          assertTrue(scheduler.isTerminated(), "terminated after close");
        });
    assertEquals(List.of(), List.copyOf(uncaught), "uncaught exceptions");
  }

  private static <T> List<Future<T>> submit(Scheduler scheduler, int copies, Callable<T> task) {
    return Stream.generate(() -> scheduler.submit(task)).limit(copies).toList();
  }

  private static void getAll(List<? extends Future<?>> futures)
      throws InterruptedException, ExecutionException {
    for (Future<?> future : futures) {
      future.get();
    }
  }

  /** Waits until it is interrupted or cancelled. */
  private static boolean hang(Event began) throws InterruptedException {
    began.set();
    new Event().await();
    return false;
  }

  @Test
  protected void everyAcceptedTaskRunsOnceBeforeTermination() throws Exception {
    check(
        2,
        scheduler -> {
          AtomicIntegerArray runs = new AtomicIntegerArray(200);
          IntStream.range(0, runs.length())
              .forEach(task -> scheduler.execute(() -> runs.incrementAndGet(task)));
          scheduler.shutdown();
          assertThrows(RejectedExecutionException.class, () -> scheduler.execute(() -> {}));
          assertTrue(scheduler.awaitTermination(30, SECONDS));
          IntStream.range(0, runs.length()).forEach(task -> assertEquals(1, runs.get(task)));
        });
  }

  @Test
  protected void aTaskHasItsSchedulerAndNotItsSubmittersThread() throws Exception {
    check(
        1,
        scheduler -> {
          assertSame(scheduler, scheduler.submit(Scheduler::current).get());
          assertFalse(
              scheduler.invoke(
                  () -> scheduler.submit(Thread::currentThread).get() == Thread.currentThread()));
        });
  }

  @Test
  protected void aSuspendedContextLetsOthersRun() throws Exception {
    check(
        1,
        scheduler -> {
          AtomicInteger missing = new AtomicInteger(20);
          Event all = new Event();
          getAll(
              submit(
                  scheduler,
                  missing.get(),
                  () -> {
                    if (missing.decrementAndGet() == 0) {
                      all.set();
                    }
                    all.await();
                    return true;
                  }));
        });
  }

  @Test
  protected void noResumptionIsLost() throws Exception {
    check(
        2,
        scheduler -> {
          List<Event> turns = Stream.generate(Event::new).limit(400).toList();
          AtomicInteger players = new AtomicInteger();
          turns.get(0).set();
          getAll(
              submit(
                  scheduler,
                  2,
                  () -> {
                    for (int turn = players.getAndIncrement(); turn + 1 < turns.size(); turn += 2) {
                      turns.get(turn).await();
                      turns.get(turn + 1).set();
                    }
                    return true;
                  }));
        });
  }

  @Test
  protected void aYieldLetsAQueuedTaskRun() throws Exception {
    check(
        1,
        scheduler ->
            scheduler.invoke(
                () -> {
                  Future<?> other = scheduler.submit(() -> {});
                  while (!other.isDone()) {
                    Context.yieldNow();
                  }
                  return true;
                }));
  }

  @Test
  protected void aBlockingSectionLetsAQueuedTaskRun() throws Exception {
    check(
        1,
        scheduler ->
            scheduler.invoke(
                () -> {
                  CountDownLatch latch = new CountDownLatch(1);
                  scheduler.execute(latch::countDown);
                  Context.blocking(() -> latch.await());
                  return true;
                }));
  }

  @Test
  protected void anInterruptEndsASuspensionAndStaysWithItsTask() throws Exception {
    check(
        1,
        scheduler -> {
          Event began = new Event();
          AtomicReference<Thread> thread = new AtomicReference<>();
          Future<?> waiter =
              scheduler.submit(
                  () -> {
                    thread.set(Thread.currentThread());
                    assertThrows(InterruptedException.class, () -> hang(began));
                    Thread.currentThread().interrupt();
                  });
          began.await();
          Context.sleep(
              BRIEF); // Makes it likely that the task is suspended; either order must work.
          requireNonNull(thread.get()).interrupt();
          waiter.get();
          assertFalse(scheduler.submit(Thread::interrupted).get());
        });
  }

  @Test
  protected void joinsAndLoopsGiveTheSequentialResult() throws Exception {
    check(
        2,
        scheduler -> {
          assertEquals(144, scheduler.invoke(() -> fibonacci(12)));
          assertEquals(
              499_500,
              scheduler.invoke(
                  () -> Parallel.reduceInt(0, 1_000, 0, index -> index, Integer::sum)));
        });
  }

  private static int fibonacci(int n) {
    return n < 2 ? n : Parallel.join(() -> fibonacci(n - 1), () -> fibonacci(n - 2), Integer::sum);
  }

  @Test
  protected void aForkedTaskRunsWhileItsParentWaitsForSomethingElse() throws Exception {
    check(
        1,
        scheduler ->
            scheduler.invoke(
                () -> {
                  Event ran = new Event();
                  try (TaskGroup group = TaskGroup.open()) {
                    group.run(ran::set);
                    ran.await();
                    return group.awaitStatus();
                  }
                }));
  }

  @Test
  protected void aFailureCancelsItsGroupWhichMayBeOpenedFromOutside() throws Exception {
    check(
        2,
        scheduler -> {
          Event began = new Event();
          IllegalStateException failure = new IllegalStateException();
          try (Scheduler.Attachment unused = scheduler.attach();
              TaskGroup group = TaskGroup.open()) {
            group.run(() -> hang(began));
            group.run(
                () -> {
                  began.await();
                  throw failure;
                });
            assertSame(failure, assertThrows(IllegalStateException.class, group::await));
          }
        });
  }

  @Test
  protected void aLockExcludesAcrossASuspension() throws Exception {
    check(
        2,
        scheduler -> {
          Lock lock = Locks.newLock();
          int[] count = {0};
          getAll(
              submit(
                  scheduler,
                  8,
                  () -> {
                    lock.lock();
                    try {
                      int seen = count[0];
                      Context.sleep(BRIEF);
                      count[0] = seen + 1;
                      return true;
                    } finally {
                      lock.unlock();
                    }
                  }));
          assertEquals(8, count[0]);
        });
  }

  @Test
  protected void timeoutsAndDeadlinesEndWaits() throws Exception {
    check(
        1,
        scheduler ->
            scheduler.invoke(
                () -> {
                  assertFalse(new Event().await(BRIEF));
                  try (TaskGroup group = TaskGroup.open();
                      CancellationSource source = new CancellationSource()) {
                    group.cancelAfter(BRIEF);
                    group.run(() -> hang(new Event()));
                    assertEquals(TaskGroup.Status.CANCELLED, group.awaitStatus());
                    source.cancelAfter(BRIEF);
                    assertThrows(
                        CancellationException.class,
                        () -> Cancellation.under(source.token(), () -> hang(new Event())));
                  }
                  return true;
                }));
  }

  @Test
  protected void timersAreNeverEarlyAndRepeat() throws Exception {
    check(
        1,
        scheduler -> {
          ScheduledFuture<?> timer = scheduler.schedule(() -> {}, 5, MILLISECONDS);
          timer.get();
          assertTrue(timer.getDelay(TimeUnit.NANOSECONDS) <= 0);
          AtomicInteger runs = new AtomicInteger();
          Event third = new Event();
          PeriodicTask periodic =
              scheduler.repeat(
                  Cadence.every(BRIEF),
                  () -> {
                    if (runs.incrementAndGet() == 3) {
                      third.set();
                    }
                  });
          third.await();
          assertTrue(periodic.cancel(false));
          ScheduledFuture<?> distant = scheduler.schedule(() -> {}, 1, HOURS);
          scheduler.close();
          assertTrue(distant.isCancelled());
        });
  }

  @Test
  protected void aMessageLoopKeepsOrder() throws Exception {
    check(
        2,
        scheduler -> {
          MessageLoop loop = scheduler.createLoop("loop");
          List<Integer> seen = new ArrayList<>();
          Event done = new Event();
          IntStream.range(0, 100).forEach(number -> loop.execute(() -> seen.add(number)));
          loop.postDelayed(done::set, BRIEF);
          done.await();
          assertEquals(IntStream.range(0, 100).boxed().toList(), seen);
        });
  }

  @Test
  protected void aLimitHoldsTasksBackAndIsLentToAnAwaitedOne() throws Exception {
    check(
        SchedulerPolicy.fixedPool(2).toBuilder().maxConcurrency(2),
        scheduler -> {
          AtomicInteger inFlight = new AtomicInteger();
          getAll(
              submit(
                  scheduler,
                  8,
                  () -> {
                    assertTrue(inFlight.incrementAndGet() <= 2);
                    Context.sleep(BRIEF);
                    return inFlight.decrementAndGet();
                  }));
          getAll(submit(scheduler, 2, () -> scheduler.submit(() -> true).get()));
        });
  }

  @Test
  protected void aSerialSchedulerKeepsOrderOnOneThread() throws Exception {
    check(
        SchedulerPolicy.serial().toBuilder().maxConcurrency(2),
        scheduler -> {
          List<Integer> seen = new ArrayList<>();
          Set<Thread> threads = new HashSet<>();
          for (int number = 0; number < 20; number++) {
            int own = number;
            scheduler.execute(
                () -> {
                  seen.add(own);
                  threads.add(Thread.currentThread());
                });
          }
          scheduler.submit(() -> {}).get();
          assertEquals(IntStream.range(0, 20).boxed().toList(), seen);
          assertEquals(1, threads.size());
        });
  }

  @Test
  protected void aScheduleGroupIsCancelledAlone() throws Exception {
    check(
        2,
        scheduler -> {
          ScheduleGroup tenant = scheduler.createGroup(GroupPolicy.named("tenant").maxInFlight(1));
          Event began = new Event();
          Future<Boolean> running = tenant.submit(() -> hang(began));
          began.await();
          Future<?> held = tenant.submit(() -> {});
          assertEquals(1, scheduler.metrics().heldTasks());
          assertTrue(scheduler.dump().contains(scheduler.policy().name()));
          assertEquals(List.of(held), tenant.cancel());
          assertTrue(
              assertThrows(ExecutionException.class, running::get).getCause()
                  instanceof CancellationException);
          assertTrue(scheduler.submit(() -> true).get());
        });
  }

  @Test
  protected void shutdownNowStopsOrHandsBackEveryTask() throws Exception {
    check(
        1,
        scheduler -> {
          Event began = new Event();
          AtomicInteger started = new AtomicInteger();
          List<Future<Boolean>> futures =
              submit(
                  scheduler,
                  20,
                  () -> {
                    started.incrementAndGet();
                    return hang(began);
                  });
          began.await();
          List<Runnable> unstarted = scheduler.shutdownNow();
          assertTrue(scheduler.awaitTermination(30, SECONDS));
          assertEquals(futures.size(), started.get() + unstarted.size());
          assertTrue(futures.stream().allMatch(Future::isDone));
        });
  }
}
