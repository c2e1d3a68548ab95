package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/**
 * What becomes of timers and futures when their scheduler ends. That disturbs the play on it, so
 * only a disturbance of the outer play is an excuse.
 */
final class Endings {
  private Endings() {}

  static void closeWithTimers(Play outer, Dice dice) {
    SchedulerPolicy policy = anyPolicy(dice);
    Round.playApart(
        outer,
        policy,
        dice,
        (play, own) -> {
          Future<?> timer = play.scheduler.schedule(() -> {}, own.size(20), TimeUnit.MILLISECONDS);
          if (policy.isPreset()) {
            play.venue.end(Venue.Ending.CLOSE);
            require(hasRun(timer) || outer.disturbance.hasFired(), "A preset dropped a timer");
            return;
          }
          Future<?> distant = play.scheduler.schedule(() -> {}, 1, TimeUnit.HOURS);
          play.execute(play.scheduler, () -> timer.get());
          play.venue.end(Venue.Ending.CLOSE);
          require(
              hasRun(timer) || outer.disturbance.hasFired(),
              "close cancelled a timer that a task was waiting for");
          require(distant.isCancelled(), "close left a timer pending");
        });
  }

  private static boolean hasRun(Future<?> timer) {
    return timer.isDone() && !timer.isCancelled();
  }

  static void runWhatIsHandedBack(Play outer, Dice dice) {
    Round.playApart(
        outer,
        anyPolicy(dice),
        dice,
        (play, own) -> {
          AtomicIntegerArray runs = new AtomicIntegerArray(own.size(100));
          for (int index = 0; index < runs.length(); index++) {
            int slot = index;
            Runnable body = () -> runs.incrementAndGet(slot);
            Future<?> unused =
                own.oneIn(2)
                    ? play.scheduler.submit(body)
                    : play.scheduler.schedule(body, own.size(20_000) - 1, TimeUnit.MICROSECONDS);
          }
          play.venue.ending.fire();
          play.scheduler.shutdownNow().forEach(Runnable::run);
          play.venue.end(Venue.Ending.CLOSE);
          require(
              IntStream.range(0, runs.length()).allMatch(slot -> runs.get(slot) == 1)
                  || outer.disturbance.hasFired(),
              "After what shutdownNow handed back was run, a body had not run once");
        });
  }

  private static SchedulerPolicy anyPolicy(Dice dice) {
    return switch (dice.between(0, 3)) {
      case 0 -> SchedulerPolicy.serial();
      case 1 -> SchedulerPolicy.fixedPool(dice.size(4));
      default -> SchedulerPolicy.defaults();
    };
  }
}
