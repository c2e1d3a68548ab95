package dev.baton;

import java.util.List;

/**
 * A scheduler's {@link SchedulerMetrics}, its dumps, and its share of the cores, which can be
 * changed. See {@link Scheduler#registerMBean()}.
 */
public interface SchedulerMXBean {
  long getTasksRun();

  long getTasksForked();

  long getLocalSteals();

  long getRemoteSteals();

  long getParks();

  long getWakeUps();

  long getQueuedTasks();

  long getWaitingNanos();

  int getRunnableContexts();

  long getBusyNanos();

  long getTasksRejected();

  long getTasksFailed();

  long getTasksCancelled();

  Delays getQueueDelay();

  Delays getRunTime();

  int getHeldTasks();

  int getActiveProcessors();

  long getCoresLent();

  long getCoresBorrowed();

  int getContexts();

  int getBlockedContexts();

  int getSpareContexts();

  long getRevocations();

  long getOvershoots();

  long getContextLimitHits();

  Delays getTimerLateness();

  List<Group> getGroups();

  List<Loop> getLoops();

  int getMinConcurrency();

  /** See {@link Scheduler#setConcurrencyLimits}. */
  void setMinConcurrency(int minimum);

  int getMaxConcurrency();

  /** See {@link Scheduler#setConcurrencyLimits}. */
  void setMaxConcurrency(int maximum);

  int getWeight();

  /** See {@link Scheduler#setWeight}. */
  void setWeight(int weight);

  /**
   * Changes the weight of the groups of this name. See {@link ScheduleGroup#setPolicy}.
   *
   * @throws IllegalArgumentException if the program has created none, or for a bad value
   */
  void changeGroupWeight(String group, int weight);

  /** Likewise, changes their limits. {@link Integer#MAX_VALUE} stands for none. */
  void changeGroupLimits(String group, int maxInFlight, int maxQueued);

  /** See {@link Scheduler#dump()}. */
  String dump();

  /** See {@link Scheduler#dumpAll()}. */
  String dumpAll();

  /** A {@link SchedulerMetrics.Group}, with the names that JMX needs. */
  interface Group {
    String getName();

    int getWeight();

    long getQueuedTasks();

    long getWaitingNanos();

    int getRunnableContexts();

    long getBusyNanos();

    long getTasksRejected();

    long getTasksFailed();

    long getTasksCancelled();

    Delays getQueueDelay();

    Delays getRunTime();
  }

  /** A {@link SchedulerMetrics.Loop}, likewise. */
  interface Loop {
    String getName();

    long getBacklog();
  }

  /** A summary of {@link SchedulerMetrics.Delays}. */
  interface Delays {
    long getCount();

    long getTotalNanos();

    long getMaxNanos();

    long getP50Nanos();

    long getP99Nanos();
  }
}
