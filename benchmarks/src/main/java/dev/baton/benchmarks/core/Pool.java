package dev.baton.benchmarks.core;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;

/** The contenders, each with two workers. */
public enum Pool {
  BATON,
  FORK_JOIN,
  FORK_JOIN_ASYNC;

  private static final int WORKERS = 2;

  ExecutorService create() {
    return this == BATON
        ? Scheduler.create(SchedulerPolicy.builder().maxConcurrency(WORKERS).build())
        : new ForkJoinPool(
            WORKERS,
            ForkJoinPool.defaultForkJoinWorkerThreadFactory,
            null,
            this == FORK_JOIN_ASYNC);
  }
}
