package dev.baton.micrometer;

import dev.baton.SchedulerMetrics;
import dev.baton.TaskMetrics;

/** Which meters there are. */
final class Catalogue {
  private Catalogue() {}

  static Series<SchedulerMetrics> ofScheduler(Series<SchedulerMetrics> series) {
    series.gauge(
        "messages.pending",
        "Messages in its loops, due or not",
        each -> each.loops().stream().mapToLong(SchedulerMetrics.Loop::backlog).sum());
    series.counter("tasks.run", "Tasks that workers took from a queue", SchedulerMetrics::tasksRun);
    series.counter("tasks.forked", "Tasks forked in task groups", SchedulerMetrics::tasksForked);
    series.counter(
        "steals",
        "Tasks taken from another context",
        each -> each.localSteals() + each.remoteSteals());
    series.counter("parks", "Times that a context went to sleep", SchedulerMetrics::parks);
    series.counter(
        "revocations",
        "Cores taken from tasks that blocked without saying so",
        SchedulerMetrics::revocations);
    series.counter(
        "overshoots",
        "Times that a context ran beyond the core budget",
        SchedulerMetrics::overshoots);
    series.counter(
        "context.limit.hits",
        "Times that work waited for want of a thread",
        SchedulerMetrics::contextLimitHits);
    series.gauge("cores.held", "Virtual processors in use", SchedulerMetrics::activeProcessors);
    series.gauge("contexts", "Workers: running, blocked and spare", SchedulerMetrics::contexts);
    series.gauge(
        "contexts.blocked",
        "Contexts that wait in the middle of a task",
        SchedulerMetrics::blockedContexts);
    series.timer(
        "timer.lateness",
        "From a timer's due time until it was queued",
        SchedulerMetrics::timerLateness);
    return ofTasks(series);
  }

  /** What both a scheduler and a group have. */
  static <M extends TaskMetrics> Series<M> ofTasks(Series<M> series) {
    series.gauge("tasks.queued", "Tasks that wait to begin", TaskMetrics::queuedTasks);
    series.gauge(
        "contexts.runnable", "Tasks that wait for a core to go on", TaskMetrics::runnableContexts);
    series.longest(
        "queue.oldest", "How long the oldest queued task has waited", TaskMetrics::waitingNanos);
    series.seconds("busy", "CPU time used for tasks", TaskMetrics::busyNanos);
    series.counter("tasks.rejected", "Submissions that were refused", TaskMetrics::tasksRejected);
    series.counter("tasks.failed", "Tasks that threw", TaskMetrics::tasksFailed);
    series.counter("tasks.cancelled", "Tasks that were cancelled", TaskMetrics::tasksCancelled);
    series.histogram(
        "queue.delay", "From a task's submission to its start", TaskMetrics::queueDelay);
    series.histogram("run.time", "From a task's start to its end", TaskMetrics::runTime);
    return series;
  }
}
