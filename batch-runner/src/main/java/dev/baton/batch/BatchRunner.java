package dev.baton.batch;

import dev.baton.resource.Topology;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs, each on its own CPUs and near its memory.
 *
 * <p>A failed job is no exception: the {@link BatchResult} tells of it. A {@link BatchException}
 * means that the input was refused or that the runner could not go on. If the calling thread is
 * interrupted, the running jobs are ended before {@link InterruptedException} is thrown; they are
 * also ended when the JVM shuts down.
 */
public final class BatchRunner implements JobRunner {
  private final JobRunner runner;

  /** A runner with the given options. */
  public BatchRunner(BatchOptions options) {
    runner = JobRunner.of(options);
  }

  /** A runner with the default options. */
  public BatchRunner() {
    this(BatchOptions.builder().build());
  }

  @Override
  public BatchResult run(JobGraph graph) throws InterruptedException {
    return runner.run(graph);
  }

  @Override
  public BatchResult run(JobSource source) throws InterruptedException {
    return runner.run(source);
  }

  @Override
  public void dryRun(JobGraph graph, @Nullable Topology topology) {
    runner.dryRun(graph, topology);
  }

  @Override
  public void dryRun(JobSource source, @Nullable Topology topology) {
    runner.dryRun(source, topology);
  }
}
