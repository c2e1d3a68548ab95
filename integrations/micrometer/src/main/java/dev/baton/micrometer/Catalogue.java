package dev.baton.micrometer;

import dev.baton.SchedulerMetrics;
import dev.baton.SchedulerMetrics.Group;

/** Which meters there are. */
final class Catalogue {
  private Catalogue() {}

  static Series<SchedulerMetrics> ofScheduler(Series<SchedulerMetrics> series) {
    series.gauge("tasks.queued", "Tasks that wait to begin", SchedulerMetrics::queuedTasks);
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
    return series;
  }

  static Series<Group> ofGroup(Series<Group> series) {
    series.gauge("tasks.queued", "Tasks that wait to begin", Group::queuedTasks);
    series.longest(
        "queue.oldest", "How long a task that is still queued has waited", Group::waitingNanos);
    series.seconds("busy", "Time that tasks have computed", Group::busyNanos);
    series.histogram("queue.delay", "From a task's submission to its start", Group::queueDelay);
    return series;
  }
}
