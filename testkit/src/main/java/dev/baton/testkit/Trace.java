package dev.baton.testkit;

import dev.baton.spi.Engine;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The latest steps of a schedule. Guarded by the simulation. */
final class Trace {
  /** The verb of a step at which an actor only could have been paused. */
  static final String PASSES = "is";

  private static final int KEPT = 200;

  private record Step(
      long number,
      long nanos,
      Actor actor,
      String verb,
      @Nullable Object object,
      @Nullable Site site) {}

  private final Deque<Step> latest = new ArrayDeque<>();
  private long count;

  long count() {
    return count;
  }

  /**
   * @param object an actor, a wait or a text
   */
  void add(long nanos, Actor actor, String verb, @Nullable Object object, @Nullable Site site) {
    if (latest.size() == KEPT) {
      latest.removeFirst();
    }
    latest.add(new Step(++count, nanos, actor, verb, object, site));
  }

  /** One line for each step, but none for a repetition, or for a pause inside Baton. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    String last = "";
    long time = 0;
    for (Step step : latest) {
      if (step.nanos != time) {
        time = step.nanos;
        lines.add(
            "       the clock shows "
                + Duration.ofNanos(time).toString().substring(2).toLowerCase(Locale.ROOT));
        last = "";
      }
      String where = step.site == null ? "" : step.site.describe();
      Object object = step.object instanceof Engine.Wait wait ? wait.description() : step.object;
      String line = step.actor + " " + step.verb + (object == null ? "" : " " + object) + where;
      if (!line.equals(last) && !(step.verb.equals(PASSES) && where.isEmpty())) {
        lines.add(String.format(Locale.ROOT, "%5d  %s", step.number, line));
      }
      last = line;
    }
    return lines;
  }
}
