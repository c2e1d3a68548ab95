package dev.baton;

import dev.baton.SchedulerMetrics.Delays;

/**
 * The counts that both a scheduler and each of its groups have. A scheduler's totals include those
 * of groups that are gone. See {@link SchedulerMetrics}.
 */
public interface TaskMetrics {
  /**
   * Tasks that wait to begin: in a queue, held back by {@code maxInFlight}, or with a submitter who
   * waits for room under {@code maxQueued}.
   */
  default long queuedTasks() {
    return 0;
  }

  /** About how long the oldest submitted task among those has waited; zero if there is none. */
  default long waitingNanos() {
    return 0;
  }

  /** Contexts that are ready to go on with a task, and wait for a virtual processor. */
  default int runnableContexts() {
    return 0;
  }

  /**
   * The CPU time that workers have used for the tasks. A task that waits uses none. It comes from
   * their CPU clocks; between two readings, and for an outside thread in its own loop, time on a
   * core counts instead. Outside Linux that also goes for the time before the first snapshot.
   */
  default long busyNanos() {
    return 0;
  }

  /** Submissions that were refused, because of a full queue, a shutdown or a cancellation. */
  default long tasksRejected() {
    return 0;
  }

  /**
   * Exceptions that went to a future or to the uncaught-exception handler. That of a task group's
   * task goes to its waiter instead, and counts only if that fails too.
   */
  default long tasksFailed() {
    return 0;
  }

  /**
   * Submitted tasks that were cancelled through their future, or dropped by {@code shutdownNow} or
   * with their group. Timers do not count, as most are timeouts that are meant to be cancelled.
   */
  default long tasksCancelled() {
    return 0;
  }

  /**
   * From a task's submission to its start, wherever it waited. Where tasks come faster than one in
   * 100 microseconds, a sample is timed and weighted, so that the counts are estimates. A future
   * that its waiter starts out of turn may be missed, or timed as its empty place in the queue.
   */
  default Delays queueDelay() {
    return Delays.none();
  }

  /** From a submitted task's start to its end, waits included. Sampled like {@link #queueDelay}. */
  default Delays runTime() {
    return Delays.none();
  }
}
