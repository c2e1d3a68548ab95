package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Workers that submit to a full queue faster than it empties. */
final class Backpressure {
  private final Play play;
  private final Duration work;
  private final AtomicInteger accepted = new AtomicInteger();
  private final AtomicInteger begun = new AtomicInteger();

  private Backpressure(Play play, Dice dice) {
    this.play = play;
    work = dice.micros(500);
  }

  static void perform(Play outer, Dice dice) {
    SchedulerPolicy.Builder policy =
        SchedulerPolicy.builder().maxInFlight(dice.size(4)).maxQueued(dice.size(16));
    boolean timesOut = dice.oneIn(2);
    if (timesOut) {
      policy.queueTimeout(dice.micros(1_000));
    }
    // Without a timeout, a scheduler's own workers may overfill its queue.
    boolean fromWithin = timesOut && dice.oneIn(2);
    Round.playApart(
        outer,
        policy.build(),
        dice,
        (play, own) ->
            new Backpressure(play, own).submitFrom((fromWithin ? play : outer).scheduler, own));
  }

  private void submitFrom(Scheduler home, Dice dice) {
    try (Scheduler.Attachment unused = home.attach();
        TaskGroup submitters = TaskGroup.open()) {
      for (int left = dice.size(8); left > 0; left--) {
        int count = dice.size(60);
        submitters.run(
            () -> {
              for (int index = 0; index < count; index++) {
                submit();
              }
            });
      }
      submitters.await();
    }
    play.awaitThat(() -> begun.get() == accepted.get());
  }

  private void submit() {
    SchedulerPolicy policy = play.venue.policy;
    long start = System.nanoTime();
    try {
      play.scheduler.execute(this::consume);
      // A task in flight may have left the queue and not yet counted itself.
      require(
          accepted.incrementAndGet() - begun.get() <= policy.maxQueued() + policy.maxInFlight(),
          "A worker submitted beyond maxQueued");
    } catch (RejectedExecutionException refusal) {
      play.explain(refusal);
      require(
          play.disturbance.hasFired()
              || System.nanoTime() - start >= policy.queueTimeout().orElseThrow().toNanos(),
          "A submitter was rejected before its queueTimeout");
    }
  }

  private void consume() {
    begun.incrementAndGet();
    LockSupport.parkNanos(work.toNanos());
    Watchdog.noteProgress();
  }
}
