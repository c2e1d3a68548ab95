package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.CloseTimeoutException;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Locks;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Environment;
import dev.baton.thread.Fixtures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored") // Closing is what waits for them.
class ShutdownTest extends EveryShape {
  private final Event never = new Event();
  private final AtomicInteger ran = new AtomicInteger();
  private final Runnable count = ran::incrementAndGet;

  @Test
  void closeDrainsTasksThatSleepAndForkAfterwards() {
    for (int task = 0; task < 20; task++) {
      start(
          () -> {
            Context.sleep(BRIEF);
            Context.blocking(() -> Parallel.join(() -> 1, () -> 2, Integer::sum));
            count.run();
          });
    }
    scheduler.close();
    assertThat(ran).hasValue(20);
    assertThat(scheduler.isTerminated()).isTrue();
    assertThat(scheduler.shutdownNow()).isEmpty();
  }

  @Test
  void shutdownRefusesNewWorkAndWaitsForTheOld() throws Exception {
    Event go = new Event();
    Sleeper.on(scheduler, go::await);
    scheduler.shutdown();
    List<Action> ways =
        List.of(
            () -> scheduler.execute(count),
            () -> scheduler.submit(count),
            () -> scheduler.invoke(() -> 1),
            () -> scheduler.invokeAll(List.of(() -> 1)),
            () -> scheduler.invokeAny(List.of(() -> 1)),
            () -> openGroup().run(count::run));
    for (Action way : ways) {
      assertThatThrownBy(way::run).isInstanceOf(RejectedExecutionException.class);
    }
    assertThat(scheduler.awaitTermination(2, MILLISECONDS)).isFalse();
    go.set();
    assertThat(scheduler.awaitTermination(1, DAYS)).isTrue();
  }

  /** No worker ever comes, so none can be the last to leave. */
  @Test
  @SuppressWarnings("try") // The attachment is only closed.
  void terminatesIfItsLastTaskIsCancelledWhileItWaitsForACore() throws Exception {
    Environment oneCore = new Environment(Fixtures.machine(1, 1));
    Scheduler busy = fixtures.create(oneCore, SchedulerPolicy.builder());
    Scheduler waiting = fixtures.create(oneCore, SchedulerPolicy.builder().minConcurrency(0));
    busy.execute(
        () -> {
          count.run();
          Fixtures.computeUntil(waiting::isTerminated);
        });
    Fixtures.eventually(() -> ran.get() == 1);
    try (Scheduler.Attachment attached = waiting.attach();
        TaskGroup group = TaskGroup.open()) {
      group.run(() -> {});
      waiting.shutdown();
      group.cancel();
      group.awaitStatus();
    }
    assertThat(waiting.awaitTermination(20, SECONDS)).isTrue();
  }

  @Test
  void shutdownNowHandsBackExactlyWhatNeverStarted() throws Exception {
    Scheduler single = create(SchedulerPolicy.fixedPool(1).toBuilder());
    Sleeper running =
        Sleeper.on(
            single,
            () -> {
              single.submit(count).get();
              never.await();
            });
    single.execute(count);
    Future<?> queued = single.submit(count);
    single.submit(count).cancel(false);
    Sleeper getter = Sleeper.outside(queued::get);
    Sleeper invoker = Sleeper.outside(() -> single.invoke(() -> 1));

    assertThat(single.shutdownNow()).containsExactly(count, (Runnable) queued);
    assertThat(running.ending())
        .isInstanceOfAny(InterruptedException.class, CancellationException.class);
    assertThat(getter.ending()).isInstanceOf(CancellationException.class);
    assertThat(invoker.ending()).isInstanceOf(CancellationException.class);
    assertThat(ran).hasValue(1);
  }

  @Test
  void shutdownNowEndsWaitsThatIgnoreInterruptsAndThoseBegunLater() {
    Lock held = Locks.newLock();
    assertThat(held.tryLock()).isTrue();
    Sleeper locking = Sleeper.on(scheduler, held::lock);
    Sleeper stubborn =
        Sleeper.on(
            scheduler,
            () -> {
              assertThatThrownBy(new CountDownLatch(1)::await)
                  .isInstanceOf(InterruptedException.class);
              Cancellation.shielded(() -> Context.sleep(BRIEF));
              count.run();
              never.await();
            });
    Sleeper child = new Sleeper(held::lock);
    Sleeper joining =
        Sleeper.outside(
            () -> {
              try (Scheduler.Attachment attached = scheduler.attach()) {
                Parallel.join(() -> catchThrowable(child::run), () -> 1, (left, right) -> right);
              }
            });
    child.asleep();
    scheduler.shutdownNow();
    assertThat(List.of(locking, stubborn, child, joining))
        .allSatisfy(each -> assertThat(each.ending()).isInstanceOf(CancellationException.class));
    assertThat(ran).hasValue(1);
  }

  @Test
  void everyTaskThatRacesWithShutdownIsRunRejectedOrHandedBack() throws Exception {
    for (int round = 0; round < 16; round++) {
      SchedulerPolicy.Builder policy = SchedulerPolicy.builder();
      Scheduler racing = create(round % 4 < 2 ? policy : policy.maxInFlight(2).maxQueued(8));
      AtomicInteger accepted = new AtomicInteger();
      AtomicInteger finished = new AtomicInteger();
      Sleeper submitter =
          new Sleeper(
              () -> {
                while (true) {
                  racing.execute(finished::incrementAndGet);
                  if (accepted.incrementAndGet() % 64 == 0) {
                    Context.yieldNow(); // Or a busy machine would let the backlog grow large.
                  }
                }
              });
      new Thread(submitter::run).start();
      eventually(() -> accepted.get() > 0);
      int handedBack = round % 2 == 0 ? racing.shutdownNow().size() : 0;
      racing.close();
      assertThat(submitter.ending()).isInstanceOf(RejectedExecutionException.class);
      assertThat(finished.get() + handedBack).isEqualTo(accepted.get());
    }
  }

  @Test
  void timedCloseNamesWhatIsStillRunning() {
    Scheduler timed =
        create(SchedulerPolicy.fixedPool(2).toBuilder().name("slow").closeTimeout(BRIEF));
    Sleeper.on(timed, this::waitInVain);
    Sleeper.on(timed, never::await);
    timed.execute(count);
    assertThatThrownBy(timed::close)
        .isInstanceOfSatisfying(
            CloseTimeoutException.class, timeout -> assertThat(timeout.unstarted()).contains(count))
        .hasMessageContainingAll("Scheduler slow", "\n  slow-", "ShutdownTest.waitInVain");
  }

  private void waitInVain() throws InterruptedException {
    never.await();
  }

  @Test
  void timedCloseDoesNotTakeIdleWorkersForRunningTasks() {
    Scheduler timed = create(SchedulerPolicy.builder().closeTimeout(Duration.ZERO));
    timed.execute(count);
    eventually(() -> ran.get() == 1 && timed.metrics().activeProcessors() == 0);
    timed.close();
    assertThat(timed.isTerminated()).isTrue();
  }

  @Test
  void interruptedCloseStopsTheWorkKeepsTheFlagAndReportsWhatItDropped() {
    Scheduler single = create(SchedulerPolicy.fixedPool(1).toBuilder());
    Sleeper.on(single, never::await);
    single.execute(count);
    Thread.currentThread().interrupt();
    single.close();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(single.isTerminated()).isTrue();
    assertThat(fixtures.uncaught).singleElement().asString().contains("never started: 1");
    fixtures.uncaught.clear();
  }

  @Test
  void taskMayCloseItsOwnSchedulerOrAnother() throws Exception {
    Scheduler other = create(SchedulerPolicy.builder());
    onWorker(
        () -> {
          start(other, () -> Context.sleep(BRIEF));
          other.close();
          assertThat(other.isTerminated()).isTrue();
          scheduler.execute(count);
          scheduler.close();
        });
    scheduler.termination().toCompletableFuture().get();
    assertThat(ran).hasValue(1);
  }

  @Test
  void terminationCallbackMayWait() throws Exception {
    Event go = new Event();
    Sleeper.on(scheduler, go::await);
    scheduler.termination().toCompletableFuture().complete(null);
    CompletableFuture<Void> stage = scheduler.termination().toCompletableFuture();
    Sleeper callback = new Sleeper(() -> assertThat(never.await(NEVER)).isTrue());
    CompletableFuture<Void> after = stage.thenRun(callback::run);
    scheduler.shutdown();
    assertThat(stage).isNotDone();
    go.set();
    callback.asleep();
    scheduler.close();
    never.set();
    after.get();
    assertThat(callback.ending()).isNull();
  }

  @Test
  void workersEndWithTheirScheduler() throws Exception {
    Scheduler patient = create(SchedulerPolicy.builder().keepAlive(NEVER));
    Thread worker = patient.submit(Thread::currentThread).get();
    CompletableFuture<Void> stage = patient.termination().toCompletableFuture();
    patient.close();
    assertThat(stage).isDone();
    assertThat(worker.isDaemon()).isTrue();
    worker.join();
  }
}
