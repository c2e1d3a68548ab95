package dev.baton.thread.timer;

import static dev.baton.thread.Fixtures.awaitCollection;
import static dev.baton.thread.Fixtures.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.MessageLoop;
import dev.baton.Scheduler;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class MessageLoopTest extends OnManualClock {
  private final MessageLoop loop = scheduler.createLoop("loop");
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch gate = new CountDownLatch(1);

  private void holdLoop() throws InterruptedException {
    loop.post(waitsFor(started, gate));
    started.await();
  }

  private static void flush(MessageLoop flushed) {
    CompletableFuture.runAsync(() -> {}, flushed).join();
  }

  @Test
  void runsByDeadlineAndThenInPostingOrder() throws InterruptedException {
    holdLoop();
    long start = clock.read();
    loop.postDelayed(logs("5"), ofSeconds(2));
    loop.post(logs("2"));
    loop.postAt(logs("3"), start);
    loop.postDelayed(logs("4"), ofSeconds(-1));
    loop.postAt(logs("1"), start - 1);
    clock.advance(ofSeconds(2));
    loop.post(logs("6"));
    loop.postAt(logs("7"), clock.read());
    gate.countDown();
    flush(loop);
    assertThat(log).containsExactly("1", "2", "3", "4", "5", "6", "7");
  }

  @Test
  void anOverdueMessageOvertakesThoseAlreadyCollected() throws InterruptedException {
    holdLoop();
    long past = clock.read();
    clock.advance(ofSeconds(1));
    loop.post(() -> loop.postAt(logs("overdue"), past));
    loop.post(logs("collected"));
    gate.countDown();
    flush(loop);
    assertThat(log).containsExactly("overdue", "collected");
  }

  @Test
  void nothingRunsEarlyAndAnyDelayIsSafe() {
    loop.postDelayed(logs("never"), ChronoUnit.FOREVER.getDuration());
    loop.postDelayed(logs("due"), ofSeconds(1));
    clock.advance(ofSeconds(1).minusNanos(1));
    flush(loop);
    assertThat(log).isEmpty();
    clock.advance(ofNanos(1));
    eventually(() -> log.equals(List.of("due")));
    assertThat(loop.backlog()).isOne();
  }

  @Test
  void findsAndRemovesByTokenAndByPredicate() throws InterruptedException {
    holdLoop();
    Runnable marked = logs("marked");
    loop.post(logs("a"), List.of(1));
    loop.postDelayed(logs("b"), ofSeconds(1), List.of(1));
    loop.post(logs("kept"), "other");
    loop.post(marked);
    assertThat(loop.backlog()).isEqualTo(4);
    assertThat(loop.has(List.of(1))).isTrue();
    assertThat(loop.remove(List.of(1))).isEqualTo(2);
    assertThat(loop.has(List.of(1))).isFalse();
    assertThat(loop.hasMatching((message, token) -> message == marked)).isTrue();
    assertThat(loop.removeMatching((message, token) -> token == null)).isOne();
    assertThat(loop.backlog()).isOne();
    clock.advance(ofSeconds(1));
    gate.countDown();
    flush(loop);
    assertThat(log).containsExactly("kept");
    assertThat(loop.has("other")).isFalse();
    assertThat(loop.backlog()).isZero();
  }

  @Test
  void quitDropsEverythingPending() throws Exception {
    holdLoop();
    List<Runnable> messages = List.of(logs("1"), logs("2"), logs("3"));
    loop.postDelayed(messages.get(2), ofHours(1));
    loop.post(messages.get(0));
    loop.post(messages.get(1));
    assertThat(loop.quit()).isEqualTo(messages);
    assertThat(loop.post(logs("late"))).isFalse();
    assertThatThrownBy(() -> loop.execute(logs("late")))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessage("Message loop loop has quit");
    assertThat(loop.backlog()).isZero();
    assertThat(loop.termination().toCompletableFuture()).isNotDone();
    gate.countDown();
    assertThat(loop.termination().toCompletableFuture().get()).isEqualTo(messages);
    assertThat(log).isEmpty();
  }

  @Test
  void quitSafelyRunsWhatIsDue() throws Exception {
    holdLoop();
    Runnable later = logs("later");
    loop.postDelayed(later, ofSeconds(2));
    loop.postDelayed(logs("due"), ofSeconds(1));
    loop.post(logs("now"));
    clock.advance(ofSeconds(1));
    assertThat(loop.quitSafely()).containsExactly(later);
    gate.countDown();
    loop.termination().toCompletableFuture().get();
    assertThat(log).containsExactly("now", "due");
  }

  @Test
  void aMessageMayQuitItsOwnLoop() throws Exception {
    holdLoop();
    Runnable next = logs("next");
    loop.post(loop::quit);
    loop.post(next);
    gate.countDown();
    assertThat(loop.termination().toCompletableFuture().get()).containsExactly(next);
  }

  @Test
  void quittingInTheMiddleOfABurstEndsTheLoop() throws Exception {
    holdLoop();
    loop.postDelayed(loop::quit, ofSeconds(1));
    for (int count = 0; count < 50_000; count++) {
      loop.postDelayed(logs("dropped"), ofSeconds(1));
    }
    clock.advance(ofSeconds(1));
    gate.countDown();
    assertThat(loop.termination().toCompletableFuture().get()).hasSize(50_000);
  }

  @Test
  void aFailureOrAnInterruptDoesNotReachTheNextMessage() throws InterruptedException {
    holdLoop();
    loop.post(
        () -> {
          Thread.currentThread().interrupt();
          throw new IllegalStateException("broken");
        });
    loop.post(() -> log.add("interrupted: " + Thread.interrupted()));
    gate.countDown();
    flush(loop);
    assertThat(log).containsExactly("interrupted: false");
    assertThat(fixtures.uncaught).extracting(Throwable::getMessage).containsExactly("broken");
    fixtures.uncaught.clear();
  }

  @Test
  void refusesNulls() {
    assertThatNullPointerException().isThrownBy(() -> loop.post(null));
    assertThatNullPointerException().isThrownBy(() -> loop.postDelayed(logs("a"), null));
    assertThatNullPointerException().isThrownBy(() -> loop.remove(null));
    assertThat(loop.backlog()).isZero();
  }

  @Test
  void aFloodedLoopDoesNotStarveOtherWork() throws Exception {
    loop.post(
        new Runnable() {
          @Override
          public void run() {
            loop.post(this);
          }
        });
    flush(scheduler.createLoop("other"));
    scheduler.submit(() -> {}).get();
  }

  @Test
  void slowMessagesTakeTurnsWithOtherLoops() throws InterruptedException {
    holdLoop();
    for (int count = 0; count < 100; count++) {
      loop.post(
          () -> {
            log.add("slow");
            clock.advance(Duration.ofMillis(10));
          });
    }
    scheduler.createLoop("other").post(logs("other"));
    gate.countDown();
    flush(loop);
    assertThat(log.indexOf("other")).isBetween(0, 4);
  }

  @Test
  void theSchedulersLimitsStrandNoMessage() throws InterruptedException {
    Scheduler limited = createFullUntil(gate);
    MessageLoop free = limited.createLoop("free");
    flush(free);
    free.postDelayed(gate::countDown, ofSeconds(1));
    clock.advance(ofSeconds(1));
    gate.await();
  }

  @Test
  void idleLoopsNeedNoThreadAndAreCollected() throws InterruptedException {
    List<MessageLoop> loops = new ArrayList<>();
    CountDownLatch ran = new CountDownLatch(100_000);
    for (int count = 0; count < 100_000; count++) {
      loops.add(scheduler.createLoop("idle"));
    }
    assertThat(scheduler.metrics().wakeUps()).isZero();
    loops.forEach(idle -> idle.post(ran::countDown));
    ran.await();
    assertThat(clock.threads).isEmpty();
    WeakReference<MessageLoop> first = new WeakReference<>(loops.get(0));
    loops.clear();
    awaitCollection(first);
  }

  @Test
  void aLoopThatNobodyHoldsStillRunsItsDelayedMessage() throws InterruptedException {
    scheduler.createLoop("forgotten").postDelayed(gate::countDown, ofSeconds(1));
    flush(loop);
    System.gc();
    clock.advance(ofSeconds(1));
    gate.await();
  }

  @Test
  void thePropagatorReachesEachMessage() {
    MessageLoop propagating = createPropagating().createLoop("propagating");
    for (String user : List.of("ada", "bob")) {
      USER.set(user);
      propagating.post(() -> log.add(USER.get()));
    }
    USER.remove();
    flush(propagating);
    assertThat(log).containsExactly("ada", "bob");
  }
}
