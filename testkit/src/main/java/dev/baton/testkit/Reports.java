package dev.baton.testkit;

import static java.util.Objects.requireNonNull;

import dev.baton.spi.Engine;
import dev.baton.testkit.Simulation.Fault;
import java.util.ArrayList;
import java.util.List;

/** Describes a simulation that has stopped. */
final class Reports {
  private static final int MOST_ACTORS = 50;

  private Reports() {}

  /**
   * @param replay the line of code that runs the seed again
   */
  static ScheduleFailure of(Simulation simulation, Fault fault, long seed, String replay) {
    List<Actor> actors;
    List<String> steps;
    synchronized (simulation) {
      actors = fault.listsActors() ? List.copyOf(simulation.begun) : List.of();
      steps = simulation.trace.lines();
    }
    List<String> lines = new ArrayList<>(List.of(fault.summary()));
    actors.stream()
        .limit(MOST_ACTORS)
        .forEach(actor -> lines.add("  " + actor + " " + doing(actor, actors)));
    if (actors.size() > MOST_ACTORS) {
      lines.add("  and " + (actors.size() - MOST_ACTORS) + " more");
    }
    String uncontrolled = simulation.uncontrolled;
    lines.add(
        uncontrolled == null
            ? "Seed " + seed + ". To replay it: " + replay
            : notReplayable(seed, uncontrolled));
    lines.add("The last steps:");
    lines.addAll(steps);
    return new ScheduleFailure(String.join("\n", lines), fault.cause(), seed);
  }

  static String notReplayable(long seed, String cause) {
    return "Seed " + seed + " can no longer be replayed: " + cause;
  }

  private static String doing(Actor actor, List<Actor> all) {
    if (actor.state == Actor.State.ESCAPED) {
      return "is outside Baton" + Site.describe(requireNonNull(actor.thread).getStackTrace());
    }
    Engine.Wait wait = actor.wait;
    String where = actor.site == null ? "" : actor.site.describe();
    if (actor.state != Actor.State.SUSPENDED || wait == null) {
      return (actor.state == Actor.State.SETTLING ? "waits for the clock" : "could go on") + where;
    }
    List<Thread> awaited = wait.awaited();
    List<String> names =
        all.stream()
            .filter(other -> other != actor && awaited.contains(other.thread))
            .map(Actor::toString)
            .toList();
    return "waits for "
        + wait.description()
        + (names.isEmpty() ? "" : ", and so for " + String.join(" and ", names) + ",")
        + where;
  }
}
