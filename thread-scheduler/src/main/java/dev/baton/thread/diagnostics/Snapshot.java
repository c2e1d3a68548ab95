package dev.baton.thread.diagnostics;

import dev.baton.SchedulerMetrics;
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
      long queuedTasks,
      int runnableContexts,
      long busyNanos,
      Delays queueDelay,
      long waitingNanos)
      implements Group {}

  record OfLoop(String name, long backlog) implements Loop {}
}
