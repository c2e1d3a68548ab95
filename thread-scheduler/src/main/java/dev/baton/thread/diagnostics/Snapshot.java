package dev.baton.thread.diagnostics;

import dev.baton.SchedulerMetrics;
import dev.baton.groups.GroupMeter;
import dev.baton.internal.Histogram;
import java.util.List;

/** The values behind {@link SchedulerMetrics}. Programs cannot name it, so it is free to grow. */
record Snapshot(
    long tasksRun,
    long tasksForked,
    long localSteals,
    long remoteSteals,
    long parks,
    long wakeUps,
    long queuedTasks,
    long waitingNanos,
    int runnableContexts,
    long busyNanos,
    long tasksRejected,
    long tasksFailed,
    long tasksCancelled,
    Delays queueDelay,
    Delays runTime,
    int heldTasks,
    int activeProcessors,
    int minConcurrency,
    int maxConcurrency,
    int weight,
    long coresLent,
    long coresBorrowed,
    int contexts,
    int blockedContexts,
    int spareContexts,
    long revocations,
    long overshoots,
    long contextLimitHits,
    Delays timerLateness,
    List<Group> groups,
    List<Loop> loops)
    implements SchedulerMetrics {

  record OfGroup(
      String name,
      int weight,
      long queuedTasks,
      int runnableContexts,
      long waitingNanos,
      long busyNanos,
      long tasksRejected,
      long tasksFailed,
      long tasksCancelled,
      Delays queueDelay,
      Delays runTime)
      implements Group {

    OfGroup(
        String name,
        int weight,
        long queuedTasks,
        int runnableContexts,
        long waitingNanos,
        long busyNanos,
        GroupMeter meter) {
      this(
          name,
          weight,
          queuedTasks,
          runnableContexts,
          waitingNanos,
          busyNanos,
          meter.rejected.get(),
          meter.failed.get(),
          meter.cancelled.get(),
          meter.queueDelay(),
          meter.runTime());
    }

    static OfGroup ofCollected(GroupMeter meter, long busyNanos) {
      return new OfGroup("", 0, 0, 0, 0, busyNanos, meter);
    }

    OfGroup plus(OfGroup other) {
      return new OfGroup(
          name,
          Math.max(weight, other.weight),
          queuedTasks + other.queuedTasks,
          runnableContexts + other.runnableContexts,
          Math.max(waitingNanos, other.waitingNanos),
          busyNanos + other.busyNanos,
          tasksRejected + other.tasksRejected,
          tasksFailed + other.tasksFailed,
          tasksCancelled + other.tasksCancelled,
          Histogram.sum(queueDelay, other.queueDelay),
          Histogram.sum(runTime, other.runTime));
    }
  }
}
