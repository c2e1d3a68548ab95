package dev.baton.testkit;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.time.Instant;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * A simulation's time, and its timers that are not yet due. Any thread may read the time; the
 * simulation guards the rest.
 */
final class VirtualClock {
  private static final Instant START = Instant.ofEpochSecond(946_684_800); // 2000-01-01T00:00Z

  /** A timer, and when it is due. */
  record Alarm(long nanos, Actor timer) {}

  private final NavigableSet<Alarm> alarms =
      new TreeSet<>(
          Comparator.comparingLong(Alarm::nanos).thenComparingLong(alarm -> alarm.timer.number));
  private volatile long now;

  long nanos() {
    return now;
  }

  Instant instant() {
    return START.plusNanos(now);
  }

  /** An alarm beyond the end of the clock, after 292 years, never rings. */
  Alarm set(long delayNanos, Actor timer) {
    Alarm alarm = new Alarm(LongMath.saturatedAdd(now, delayNanos), timer);
    if (alarm.nanos != Long.MAX_VALUE) {
      alarms.add(alarm);
    }
    return alarm;
  }

  void clear(Alarm alarm) {
    alarms.remove(alarm);
  }

  /**
   * Moves on to the next alarm, and hands over every timer that is due then. False if there is
   * none.
   */
  boolean jump(Consumer<Actor> due) {
    if (alarms.isEmpty()) {
      return false;
    }
    now = alarms.first().nanos;
    while (!alarms.isEmpty() && alarms.first().nanos == now) {
      due.accept(requireNonNull(alarms.pollFirst()).timer);
    }
    return true;
  }
}
