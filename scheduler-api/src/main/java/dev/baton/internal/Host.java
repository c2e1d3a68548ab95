package dev.baton.internal;

import dev.baton.Scheduler;
import org.jspecify.annotations.Nullable;

/** A scheduler as task groups and waits see it. Only slow paths come here. */
public interface Host extends Scheduler {
  /**
   * Queues a chore that the policy's limits do not apply to. After shutdown only the scheduler's
   * own contexts may; others get a {@link java.util.concurrent.RejectedExecutionException}.
   */
  void post(Runnable chore);

  /** Rejects a fork, as {@link #post} would. */
  void admitFork();

  /**
   * Returns what to run after each push onto a queue that no context owns, so that workers find the
   * task. That rejects it if the scheduler has terminated.
   */
  Runnable announcerOf(OutsideQueue tasks);

  /** Whether {@code shutdownNow} has cancelled all work. */
  boolean isStopping();

  Timers timers();

  /** Alerts each context that holds one of its virtual processors. No other is ever calm. */
  void alertContexts();

  /** Hands a failure that nobody else will see to the policy's handler. Never throws. */
  void report(Throwable failure);

  /**
   * Lends the calling outside thread a free virtual processor, or returns null if it cannot have
   * one now. The caller ends with {@link ExecutionContext#leave()}.
   */
  @Nullable ExecutionContext admitGuest();
}
