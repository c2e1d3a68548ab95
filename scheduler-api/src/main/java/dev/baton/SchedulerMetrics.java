package dev.baton;

import dev.baton.internal.Histogram;
import java.util.List;
import java.util.Optional;

/**
 * A scheduler's counts at about one moment. Immutable. Totals run from its creation. They are read
 * without stopping it, so while it is busy two of them may disagree slightly.
 *
 * <p>Later versions may add counts. A kind of scheduler that does not keep one reports zero.
 */
public interface SchedulerMetrics extends TaskMetrics {
  /** Tasks that workers took from a queue, stolen ones included. */
  default long tasksRun() {
    return 0;
  }

  /** Task-group tasks forked on its contexts, most of which their parents run. */
  default long tasksForked() {
    return 0;
  }

  /** Tasks taken from another context on the same node. */
  default long localSteals() {
    return 0;
  }

  /** Tasks taken from a context on another node. */
  default long remoteSteals() {
    return 0;
  }

  /** Times that a context went to sleep. */
  default long parks() {
    return 0;
  }

  /** Times that a sleeping or new worker was given a virtual processor. */
  default long wakeUps() {
    return 0;
  }

  /** Those of the queued tasks that a {@code maxInFlight} holds back. */
  default int heldTasks() {
    return 0;
  }

  /** Virtual processors in use: the cores that it holds. */
  default int activeProcessors() {
    return 0;
  }

  /** The minimum concurrency now, which may have been changed from the policy's. */
  default int minConcurrency() {
    return 0;
  }

  /** The maximum concurrency now. */
  default int maxConcurrency() {
    return 0;
  }

  /** The weight now. */
  default int weight() {
    return 0;
  }

  /** Times that another scheduler took one of its idle cores. */
  default long coresLent() {
    return 0;
  }

  /** Times that it took another's idle core. */
  default long coresBorrowed() {
    return 0;
  }

  /** Workers: running, blocked and spare. In user mode, contexts are virtual threads. */
  default int contexts() {
    return 0;
  }

  /** Contexts in the middle of a task without a virtual processor. */
  default int blockedContexts() {
    return 0;
  }

  /** Workers with nothing to do. */
  default int spareContexts() {
    return 0;
  }

  /** Virtual processors taken from tasks that blocked without saying so. */
  default long revocations() {
    return 0;
  }

  /** Times that a context ran beyond the core budget. */
  default long overshoots() {
    return 0;
  }

  /** Times that ready work had to wait because no thread could be had. */
  default long contextLimitHits() {
    return 0;
  }

  /**
   * From each scheduled task's due time until it was queued. The default group's queue delay comes
   * on top.
   */
  default Delays timerLateness() {
    return Delays.none();
  }

  /**
   * The schedule groups, by name. Those that share a name are summed; a collected one drops out.
   */
  default List<Group> groups() {
    return List.of();
  }

  /** The message loops, likewise. */
  default List<Loop> loops() {
    return List.of();
  }

  /** Finds a group. Tasks given to the scheduler itself are in the one named "default". */
  default Optional<Group> group(String name) {
    return groups().stream().filter(group -> group.name().equals(name)).findAny();
  }

  /** A schedule group's counts. */
  interface Group extends TaskMetrics {
    String name();

    /** Its weight now; the greatest, if several share the name. */
    default int weight() {
      return 0;
    }
  }

  /** A message loop's counts. */
  interface Loop {
    String name();

    /** Its pending messages, due or not. */
    long backlog();
  }

  /**
   * A histogram of measured times. Its buckets end at 1, 2, 5, 10, 20, 50 microseconds and so on,
   * up to 500 seconds.
   */
  interface Delays {
    /** Returns the histogram of no times. */
    static Delays none() {
      return Histogram.EMPTY;
    }

    long count();

    /** Their sum, which stops at {@link Long#MAX_VALUE}: 292 years. */
    long totalNanos();

    long maxNanos();

    /** Zero if there were none. */
    default long meanNanos() {
      return count() == 0 ? 0 : totalNanos() / count();
    }

    /** How many are known to be no longer than this: all of them, if a bucket ends there. */
    long countAtMost(long nanos);

    /**
     * Returns a time that this percentage did not exceed: the end of a bucket, or the maximum if
     * that is less. Zero if there were none.
     *
     * @throws IllegalArgumentException unless the percentage is from 0 to 100
     */
    long percentileNanos(double percent);
  }
}
