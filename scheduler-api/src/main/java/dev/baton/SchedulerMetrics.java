package dev.baton;

import java.util.List;
import java.util.Optional;

/**
 * A scheduler's counts at about one moment. Totals run from its creation. They are read without
 * stopping it, so while it is busy two of them may disagree slightly.
 *
 * @param tasksRun tasks that workers took from a queue, stolen ones included
 * @param tasksForked task-group tasks forked on its contexts, most of which their parents run
 * @param localSteals tasks taken from another context on the same node
 * @param remoteSteals tasks taken from a context on another node
 * @param parks times that a context went to sleep
 * @param wakeUps times that a sleeping or new worker was given a virtual processor
 * @param queuedTasks tasks in all its groups' queues
 * @param heldTasks tasks that {@code maxInFlight} keeps out of the queues
 * @param activeProcessors virtual processors in use: the cores that it holds
 * @param coresLent times that another scheduler took one of its idle cores
 * @param coresBorrowed times that it took another's idle core
 * @param contexts workers: running, blocked and spare
 * @param blockedContexts contexts in the middle of a task without a virtual processor
 * @param spareContexts workers with nothing to do
 * @param revocations virtual processors taken from tasks that blocked without saying so
 * @param overshoots times that a context ran beyond the core budget
 * @param contextLimitHits times that ready work had to wait because no thread could be had
 * @param timerLateness from each scheduled task's due time until it was queued
 * @param groups by name. Groups that share a name are summed; a collected one drops out
 * @param loops the message loops, likewise
 */
public record SchedulerMetrics(
    long tasksRun,
    long tasksForked,
    long localSteals,
    long remoteSteals,
    long parks,
    long wakeUps,
    long queuedTasks,
    int heldTasks,
    int activeProcessors,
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
    List<Loop> loops) {

  public SchedulerMetrics {
    groups = List.copyOf(groups);
    loops = List.copyOf(loops);
  }

  /** Finds a group. Tasks given to the scheduler itself are in the one named "default". */
  public Optional<Group> group(String name) {
    return groups.stream().filter(group -> group.name().equals(name)).findAny();
  }

  /**
   * A schedule group's counts.
   *
   * @param runnableContexts contexts that are ready to go on, and wait for a virtual processor
   * @param busyNanos how long virtual processors have been held for its tasks
   * @param queueDelay from submission to start, for a sample of its lightweight tasks
   * @param waitingNanos how long a sampled task that is still queued has waited; else zero
   */
  public record Group(
      String name,
      long queuedTasks,
      int runnableContexts,
      long busyNanos,
      Delays queueDelay,
      long waitingNanos) {}

  /**
   * A message loop's counts.
   *
   * @param backlog its pending messages, due or not
   */
  public record Loop(String name, long backlog) {}

  /** A summary of measured delays. */
  public record Delays(long count, long totalNanos, long maxNanos) {
    /** Zero if there were none. */
    public long meanNanos() {
      return count == 0 ? 0 : totalNanos / count;
    }
  }
}
