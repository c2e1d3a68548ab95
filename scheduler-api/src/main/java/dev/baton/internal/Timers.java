package dev.baton.internal;

/** The clock and the timers behind sleeps, timed waits and deadlines. Tests replace them. */
public interface Timers {
  long nanoTime();

  /**
   * Runs an action once, no sooner than the delay, even if the scheduler has shut down by then. It
   * runs on the timers' own thread, so it must be brief and must not block.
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
