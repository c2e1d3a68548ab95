package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.SchedulerMetrics;
import dev.baton.resource.ResourceManager;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Resizes, inspects and ends schedulers while they work. It stops after a few moves, since each
 * could make up for a lost wake-up.
 */
final class Meddler {
  private Meddler() {}

  static void meddle(Round round, Dice dice, BooleanSupplier playsAreOver) {
    boolean ends = dice.oneIn(2);
    for (int left = dice.between(0, 20); left > 0 && !playsAreOver.getAsBoolean(); left--) {
      LockSupport.parkNanos(dice.micros(10_000).toNanos());
      Venue venue = round.anyVenue(dice);
      switch (dice.between(0, 9)) {
        case 0, 1, 2 -> resize(venue, dice, round.machine.cores());
        case 3 -> venue.scheduler.setWeight(dice.size(100));
        case 4, 5 -> inspect(venue, dice);
        case 6 -> takeOneCore(round.machine, dice.micros(5_000));
        case 7 -> {
          round.threadRefusal.fire();
          round.crew.refusal.refuseFor(dice.micros(30_000));
        }
        default -> {
          if (ends) {
            venue.end(dice.pick(Venue.Ending.values()));
          }
        }
      }
    }
  }

  private static void resize(Venue venue, Dice dice, int cores) {
    int most = dice.size(cores + 2);
    if (!venue.policy.isSerial()) {
      int least = dice.oneIn(4) ? Math.min(dice.size(most), venue.policy.maxContexts()) : 0;
      venue.scheduler.setConcurrencyLimits(least, most);
      require(
          venue.scheduler.virtualProcessorCount() <= most || venue.ending.hasFired(),
          "A lower maximum was ignored");
    }
  }

  private static void inspect(Venue venue, Dice dice) {
    SchedulerMetrics metrics = venue.scheduler.metrics();
    // Spare virtual threads are contexts too, but take no place under the limit.
    // Nor does a serial scheduler's own thread.
    int limited = metrics.contexts() - (venue.policy.isSerial() ? 1 : 0);
    require(
        venue.isUserMode() || limited <= venue.policy.maxContexts(),
        "There are more threads than maxContexts");
    require(metrics.activeProcessors() >= 0 && metrics.queuedTasks() >= 0, "A count is negative");
    if (dice.oneIn(4)) {
      require(venue.scheduler.dump().contains(venue.policy.name()), "A dump lacks its scheduler");
    }
  }

  private static void takeOneCore(Machine machine, Duration time) {
    try (ResourceManager.Subscription unused = machine.resources.subscribeCurrentThread()) {
      LockSupport.parkNanos(time.toNanos());
    }
  }
}
