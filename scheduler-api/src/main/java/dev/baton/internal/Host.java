package dev.baton.internal;

import dev.baton.Scheduler;

/** A scheduler as waits and cancellations see it. Only slow paths come here. */
public interface Host extends Scheduler {

  /** Whether {@code shutdownNow} has cancelled all work. */
  boolean isStopping();

  Timers timers();

  /** Alerts each context that holds one of its virtual processors. No other is ever calm. */
  void alertContexts();

  /** Hands a failure that nobody else will see to the policy's handler. Never throws. */
  void report(Throwable failure);
}
