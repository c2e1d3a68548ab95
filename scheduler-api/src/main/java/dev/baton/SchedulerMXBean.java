package dev.baton;

import dev.baton.internal.SchedulerBean;
import java.util.List;
import javax.management.ObjectName;

/** A scheduler's {@link SchedulerMetrics} and dumps, for JMX consoles and exporters. */
public interface SchedulerMXBean {
  /**
   * Shows a scheduler in the platform's MBean server until it terminates, as {@code
   * dev.baton:type=Scheduler,name="its name"}. A further bean of that name also has an {@code id}.
   */
  static ObjectName register(Scheduler scheduler) {
    return SchedulerBean.register(scheduler);
  }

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
