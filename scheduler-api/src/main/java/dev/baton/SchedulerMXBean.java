package dev.baton;

import java.util.List;

/** A scheduler's {@link SchedulerMetrics} and dumps. See {@link Scheduler#registerMBean()}. */
public interface SchedulerMXBean {
  long getTasksRun();

  long getTasksForked();

  long getLocalSteals();

  long getRemoteSteals();

  long getParks();

  long getWakeUps();

  long getQueuedTasks();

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

  SchedulerMetrics.Delays getTimerLateness();

  List<SchedulerMetrics.Group> getGroups();

  List<SchedulerMetrics.Loop> getLoops();

  /** See {@link Scheduler#dump()}. */
  String dump();

  /** See {@link Scheduler#dumpAll()}. */
  String dumpAll();
}
