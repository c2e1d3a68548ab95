package dev.baton.batch;

import dev.baton.batch.launch.Coordinator;
import dev.baton.resource.Topology;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link BatchRunner} does. A program's tests can put another implementation in its place.
 */
public interface JobRunner {
  /** A runner that behaves as {@link BatchRunner} describes. */
  static JobRunner of(BatchOptions options) {
    return new Coordinator(options);
  }

  /** Runs a graph. The dependants of a job that fails are skipped. */
  BatchResult run(JobGraph graph) throws InterruptedException;

  /** Runs independent jobs as they are read. */
  BatchResult run(JobSource source) throws InterruptedException;

  /**
   * Prints what would run, where, and why.
   *
   * @param topology the machine to plan for, or null for this one
   */
  void dryRun(JobGraph graph, @Nullable Topology topology);

  /** As {@link #dryRun(JobGraph, Topology)}. */
  void dryRun(JobSource source, @Nullable Topology topology);
}
