package dev.baton.spi;

import dev.baton.internal.Schedulers;
import dev.baton.policy.SchedulerKind;

/** The clock and the timers behind sleeps, timed waits, deadlines and scheduled tasks. */
public interface Timers {
  /** Returns the timers on {@link System#nanoTime()}, which share one thread. */
  static Timers system() {
    return Schedulers.requireProvider(SchedulerKind.THREAD).systemTimers();
  }

  /** Like {@link System#nanoTime()}: it never goes back, and only differences have meaning. */
  long nanoTime();

  /** The time of day, for waits that end at a date. */
  default long currentTimeMillis() {
    return System.currentTimeMillis();
  }

  /**
   * Runs an action once, no sooner than the delay, even if the scheduler has shut down by then. The
   * action is brief and never blocks. It must not run inside this call, whose caller may hold a
   * lock.
   */
  Timer start(long delayNanos, Runnable action);

  /** Like {@link #start}, at a reading of {@link #nanoTime()}. */
  default Timer startAt(long nanoTime, Runnable action) {
    return start(nanoTime - nanoTime(), action);
  }

  /** Keeps the timers' thread from ending between timers, until the result is stopped. */
  default Timer hold() {
    return () -> {};
  }

  /** A started timer. */
  interface Timer {
    /** Stops the timer unless it has fired. */
    void stop();
  }
}
