package dev.baton.soak;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** All that one seed stands for: schedulers are made, played on, ended and audited. */
final class Round {
  private static final Duration COLD_REFUSAL = Duration.ofMillis(300);

  final Ledger ledger = new Ledger();
  final Machine machine;
  final Crew crew;
  final LongAdder plays = new LongAdder();

  /** Fires before the first spell of refused threads. */
  final Trigger threadRefusal = new Trigger();

  /** Short-lived ones included. */
  final Queue<Venue> allVenues = new ConcurrentLinkedQueue<>();

  final long seed;
  private final List<Scenario> repertoire;
  private final List<Venue> venues = new ArrayList<>();
  private final AtomicInteger serials = new AtomicInteger();

  Round(long seed, Machine machine, Crew crew, List<Scenario> repertoire) {
    this.seed = seed;
    this.machine = machine;
    this.crew = crew;
    this.repertoire = repertoire;
  }

  /**
   * Runs the round.
   *
   * @param cold whether the runtime's own threads have ended, so that it needs them all anew
   * @param idles whether to check, before the schedulers end, that idle ones use no CPU
   */
  void run(boolean cold, boolean idles) throws Exception {
    Dice dice = new Dice(seed);
    for (int left = dice.size(5); left > 0; left--) {
      boolean roomy = venues.isEmpty() || dice.oneIn(2);
      venues.add(open(Policies.random(dice, machine, roomy), dice));
    }
    playAndMeddle(dice, cold);
    if (dice.oneIn(2) || idles) {
      Watchdog.awaitThat(
          "the schedulers' counts to return to zero",
          () -> venues.stream().allMatch(venue -> venue.ending.hasFired() || venue.isAtRest()));
    }
    if (idles) {
      Baseline.awaitStillness();
    }
    for (Venue venue : allVenues) {
      finish(venue, dice);
    }
    // A cancelled play may have opened one since.
    for (Venue venue : allVenues) {
      finish(venue, dice);
    }
    Watchdog.expect("the audit to end");
    ledger.audit();
  }

  private Venue open(SchedulerPolicy.Builder policy, Dice dice) {
    Venue venue = new Venue(String.valueOf(serials.incrementAndGet()), policy, dice, machine);
    allVenues.add(venue);
    return venue;
  }

  private void playAndMeddle(Dice dice, boolean cold)
      throws InterruptedException, ExecutionException {
    Watchdog.expect("every play to end");
    // Some faults need several plays of one sort at once.
    List<Scenario> bill =
        dice.oneIn(3) ? List.of(dice.pick(repertoire), dice.pick(repertoire)) : repertoire;
    List<Future<?>> players = new ArrayList<>();
    Runnable start =
        () -> {
          for (int left = dice.size(Crew.MOST_PLAYERS); left > 0; left--) {
            Dice own = dice.split();
            players.add(crew.start(() -> playSeveral(bill, own)));
          }
        };
    if (cold) {
      threadRefusal.fire();
      crew.refusal.refuseFrom(start, COLD_REFUSAL);
    } else {
      start.run();
    }
    Dice own = dice.split();
    crew.start(() -> Meddler.meddle(this, own, () -> players.stream().allMatch(Future::isDone)))
        .get();
    for (Future<?> player : players) {
      player.get();
    }
  }

  private void playSeveral(List<Scenario> bill, Dice dice) throws InterruptedException {
    for (int left = dice.size(12); left > 0; left--) {
      Venue venue = anyVenue(dice);
      Scenario scenario = dice.pick(bill);
      Setting setting = dice.pick(Setting.values());
      if (scenario.suits(venue) && setting.suits(scenario, venue)) {
        setting.perform(scenario, new Play(this, venue, scenario + " as " + setting), dice.split());
        plays.increment();
      }
    }
  }

  static void playOnShortLivedVenue(Play outer, Dice dice) {
    playWithin(
        outer,
        Policies.random(dice, outer.round.machine, /* roomy= */ dice.oneIn(2)),
        dice,
        dice.pick(List.of(Scenario.FORK_TREE, Scenario.FLOOD)).script);
  }

  /** Plays on a small scheduler that no other play uses and that the meddler leaves alone. */
  static void playApart(Play outer, SchedulerPolicy base, Dice dice, Scenario.Script script) {
    playWithin(outer, Policies.small(base, dice, outer.round.machine), dice, script);
  }

  /** Makes a scheduler, uses it and ends it, all within a play on another. */
  private static void playWithin(
      Play outer, SchedulerPolicy.Builder policy, Dice dice, Scenario.Script script) {
    Round round = outer.round;
    Venue.Ending ending = dice.oneIn(2) ? Venue.Ending.CLOSE : Venue.Ending.SHUTDOWN_NOW;
    Venue venue = round.crew.refusal.outsideSpells(() -> round.open(policy, dice));
    Play play = new Play(round, venue, "within " + outer);
    outer.disturbance.then(play.disturbance::fire);
    try (Scheduler.Attachment unused = venue.scheduler.attach()) {
      script.perform(play, dice);
    } catch (Exception failure) {
      play.explain(failure);
    } finally {
      venue.end(ending);
    }
  }

  private static void finish(Venue venue, Dice dice) throws Exception {
    Watchdog.expect(venue.policy.name() + " to terminate");
    CompletableFuture<Void> termination = venue.scheduler.termination().toCompletableFuture();
    venue.end(dice.pick(Venue.Ending.values()));
    venue.end(Venue.Ending.CLOSE);
    termination.get();
  }

  Venue anyVenue(Dice dice) {
    return dice.pick(venues);
  }

  Venue anyRoomyVenue(Dice dice) {
    return dice.pick(venues.stream().filter(Venue::isRoomy).toList());
  }
}
