package dev.baton.thread;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.computeFor;
import static dev.baton.thread.Fixtures.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.MessageLoop;
import dev.baton.Parallel;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.service.Registration;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a program has dropped is collected once it is idle, and not before. */
@SuppressWarnings("FutureReturnValueIgnored")
class CollectionTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final Environment environment = new Environment(Fixtures.machine(1, 1));

  /** Not through the fixtures, which would keep it. */
  private Scheduler create(SchedulerPolicy policy) {
    return new ThreadScheduler(
        policy.toBuilder().keepAlive(Duration.ofMillis(1)).build(), environment);
  }

  @Test
  void anIdleSchedulerGoesAndItsThreadsEnd() throws Exception {
    for (SchedulerPolicy policy :
        List.of(
            SchedulerPolicy.defaults(), SchedulerPolicy.fixedPool(2), SchedulerPolicy.serial())) {
      CompletableFuture<Thread> worker = new CompletableFuture<>();
      awaitCollection(use(create(policy), worker));
      worker.get().join();
    }
  }

  private static WeakReference<Scheduler> use(
      Scheduler scheduler, CompletableFuture<Thread> worker) {
    scheduler.schedule(() -> worker.complete(Thread.currentThread()), 1, MILLISECONDS);
    scheduler.invoke(() -> Parallel.join(() -> 1, () -> 2, Integer::sum));
    return new WeakReference<>(scheduler);
  }

  @Test
  void aFixedAllocationIsGivenBack() throws Exception {
    awaitCollection(
        new WeakReference<>(create(SchedulerPolicy.builder().progressFeedback(false).build())));
    Scheduler next = fixtures.create(environment, SchedulerPolicy.builder());
    eventually(
        () -> {
          long before = next.metrics().overshoots();
          return next.invoke(() -> next.metrics().overshoots()) == before;
        });
  }

  /** No thread refers to these schedulers, and the system refuses them one for now. */
  @Test
  void acceptedTasksOutliveTheLastReference() throws Exception {
    AtomicBoolean refuses = new AtomicBoolean(true);
    Environment refusing =
        new Environment(Fixtures.machine(1, 1)) {
          @Override
          public void start(Thread worker) {
            if (refuses.get()) {
              throw new OutOfMemoryError("unable to create native thread");
            }
            worker.start();
          }
        };
    CountDownLatch ran = new CountDownLatch(2);
    try (Warnings unused = new Warnings()) {
      new ThreadScheduler(SchedulerPolicy.defaults(), refusing).execute(ran::countDown);
      new ThreadScheduler(SchedulerPolicy.serial(), refusing).execute(ran::countDown);
      awaitCollection(new WeakReference<>(create(SchedulerPolicy.defaults())));
      refuses.set(false);
      assertThat(ran.await(30, SECONDS)).isTrue();
    }
  }

  @Test
  void aSignalThatRacedWithTheTerminationKeepsNothing() {
    Registration registration = signalledLate();
    awaitCollection(registration);
  }

  private Registration signalledLate() {
    ThreadScheduler scheduler = new ThreadScheduler(SchedulerPolicy.defaults(), environment);
    scheduler.close();
    scheduler.dispatcher.registration.keep();
    return scheduler.dispatcher.registration;
  }

  @Test
  void aCancelledTerminationStageGoes() {
    WeakReference<CompletableFuture<Void>> stage = cancelledStage(fixtures.create(1));
    awaitCollection(stage);
  }

  private static WeakReference<CompletableFuture<Void>> cancelledStage(Scheduler scheduler) {
    CompletableFuture<Void> stage = scheduler.termination().toCompletableFuture();
    stage.cancel(false);
    return new WeakReference<>(stage);
  }

  @Test
  void aLoopWhoseLastMessageWasRemovedGoes() {
    Scheduler scheduler = fixtures.create(1);
    for (int round = 0; round < 4; round++) {
      awaitCollection(emptiedLoop(scheduler, round));
    }
  }

  private static WeakReference<MessageLoop> emptiedLoop(Scheduler scheduler, int millis) {
    MessageLoop loop = scheduler.createLoop("session");
    loop.postDelayed(() -> {}, Duration.ofHours(1), "expiry");
    computeFor(MILLISECONDS.toNanos(millis)); // Sometimes its alarm is set by then.
    loop.remove("expiry");
    return new WeakReference<>(loop);
  }
}
