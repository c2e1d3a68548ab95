package dev.baton.benchmarks.core;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;

/** The contenders, each with two workers but the last. */
public enum Pool {
  BATON,
  FORK_JOIN,
  FORK_JOIN_ASYNC,

  /** For a chain of tasks, which a second worker can only slow down by stealing its links. */
  FORK_JOIN_ALONE;

  private static final int WORKERS = 2;

  ExecutorService create() {
    return this == BATON
        ? Scheduler.create(SchedulerPolicy.builder().maxConcurrency(WORKERS).build())
        : new ForkJoinPool(
            this == FORK_JOIN_ALONE ? 1 : WORKERS,
            ForkJoinPool.defaultForkJoinWorkerThreadFactory,
            null,
            this == FORK_JOIN_ASYNC);
  }
}
