package dev.baton;

/**
 * A scheduler's counts at about one moment.
 *
 * @param activeProcessors virtual processors in use
 * @param contexts worker threads: running, blocked and spare
 * @param spareContexts worker threads with nothing to do
 * @param wakeUps times that a sleeping or new worker was given a virtual processor
 * @param revocations virtual processors taken from tasks that blocked without saying so
 * @param overshoots times that a context ran beyond the core budget
 * @param contextLimitHits times that ready work had to wait because no thread could be had
 */
public record SchedulerMetrics(
    int activeProcessors,
    int contexts,
    int spareContexts,
    long wakeUps,
    long revocations,
    long overshoots,
    long contextLimitHits) {}
