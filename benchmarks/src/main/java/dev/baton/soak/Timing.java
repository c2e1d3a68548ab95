package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Action;
import dev.baton.Cadence;
import dev.baton.PeriodicTask;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.soak.Ticket.Nesting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One-shot and periodic timers. */
final class Timing {
  private Timing() {}

  static void oneShots(Play play, Dice dice) throws InterruptedException {
    // A preset's close waits for its timers.
    Duration distantDelay =
        play.venue.policy.isPreset() ? Duration.ofMillis(50) : Duration.ofHours(1);
    List<Future<Ticket>> awaited = new ArrayList<>();
    for (int left = dice.size(200); left > 0; left--) {
      boolean distant = dice.oneIn(5);
      boolean doomed = dice.oneIn(3);
      long delay = (distant ? distantDelay : dice.micros(5_000)).toNanos();
      Future<Ticket> future = schedule(play, delay, doomed, dice.split());
      if (doomed) {
        Pastimes.sometimes(dice);
        future.cancel(dice.oneIn(2));
      } else if (!distant) { // A distant one is left to the scheduler's end.
        awaited.add(future);
      }
    }
    for (Future<Ticket> future : awaited) {
      try {
        require(future.get().hasFinished(), "get returned before its timer");
      } catch (ExecutionException failure) {
        play.explain(failure);
      }
    }
  }

  private static Future<Ticket> schedule(Play play, long delay, boolean doomed, Dice dice) {
    Ticket ticket = play.issue(play.venue, "timer", Nesting.NEVER);
    long start = System.nanoTime();
    Callable<Ticket> body =
        () -> {
          require(System.nanoTime() - start >= delay, "A timer fired early");
          play.venue.runTimer(() -> Pastimes.sometimes(dice));
          if (!doomed && dice.oneIn(20)) {
            throw play.plant();
          }
          return ticket;
        };
    try {
      Future<Ticket> future =
          play.scheduler.schedule(() -> ticket.call(body), delay, TimeUnit.NANOSECONDS);
      play.follow(future, ticket, () -> doomed);
      return future;
    } catch (RejectedExecutionException refusal) {
      ticket.drop();
      throw refusal;
    }
  }

  /** A timeout has to fire though every core computes until it does. */
  static void besideComputation(Play outer, Dice dice) {
    SchedulerPolicy policy =
        dice.oneIn(3) ? SchedulerPolicy.fixedPool(8) : SchedulerPolicy.defaults();
    Round.playApart(outer, policy, dice, Timing::computeUntilTimeout);
  }

  private static void computeUntilTimeout(Play play, Dice dice) {
    int cores = play.scheduler.virtualProcessorCount();
    long delay = dice.micros(5_000).toNanos();
    AtomicBoolean set = new AtomicBoolean();
    AtomicBoolean fired = new AtomicBoolean();
    Action computation =
        () -> {
          Watchdog.Deadline deadline = Watchdog.soon();
          if (!set.getAndSet(true)) {
            Future<?> unused =
                play.scheduler.schedule(() -> fired.set(true), delay, TimeUnit.NANOSECONDS);
          }
          while (!fired.get() && !play.disturbance.hasFired()) {
            require(!deadline.hasPassed(), "A due timer waited for tasks that compute");
            Thread.onSpinWait();
          }
        };
    play.awaitSettled(
        Stream.generate(() -> play.execute(play.scheduler, computation)).limit(cores).toList());
  }

  static void periodic(Play play, Dice dice) {
    Duration period = dice.micros(1_000);
    Cadence cadence =
        (dice.oneIn(2) ? Cadence.every(period) : Cadence.withPause(period))
            .onMissed(dice.pick(Cadence.OnMissed.values()))
            .onFailure(dice.pick(Cadence.OnFailure.values()));
    int wanted = dice.size(10);
    Dice own = dice.split();
    AtomicInteger runs = new AtomicInteger();
    AtomicBoolean running = new AtomicBoolean();
    AtomicReference<@Nullable Planted> last = new AtomicReference<>();
    PeriodicTask task =
        play.scheduler.repeat(
            cadence,
            () -> {
              require(!running.getAndSet(true), "A periodic task overlapped itself");
              try {
                Pastimes.sometimes(own);
              } catch (InterruptedException | CancellationException stopped) {
                require(runs.get() >= wanted || play.disturbance.hasFired(), "Stopped unasked");
              } finally {
                running.set(false);
              }
              if (runs.incrementAndGet() < wanted && own.oneIn(8)) {
                Planted failure = play.plant();
                last.set(failure);
                throw failure;
              }
            });
    play.awaitThat(() -> runs.get() >= wanted || task.isDone());
    boolean cancelledEarly = task.cancel(dice.oneIn(2)) && runs.get() < wanted;
    play.round.ledger.lastChecks.add(
        () -> {
          require(task.runs() >= runs.get(), "A periodic task miscounts its runs");
          Planted failure = last.get();
          if (failure != null && (cancelledEarly || play.disturbance.hasFired())) {
            failure.seen = true; // A run that is cancelled meanwhile has no outcome.
          }
        });
  }
}
