package dev.baton.batch.spec;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.template.Row;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The values behind a {@link Job}.
 *
 * @param name unique within a graph; empty for a job of a list
 * @param command the command, with the placeholders that depend on placement still open
 * @param row the values that the job was made from
 * @param cpus how many CPUs it needs, or 0 for the default
 * @param memory how many bytes it needs, or 0 for the default
 * @param node the NUMA node that it must run on, or {@link #ANY_NODE}
 * @param after the names of the jobs that must succeed first
 * @param attempts how often it may be tried in all, or 0 for the default
 * @param outputs files that it must leave behind, relative to its directory
 * @param origin where it was written, as messages should cite it
 */
public record JobSpec(
    String name,
    String command,
    @Nullable Callable<?> callable,
    Row row,
    int cpus,
    long memory,
    int node,
    List<String> after,
    int attempts,
    @Nullable Duration timeout,
    Map<String, String> environment,
    Path directory,
    List<Path> outputs,
    String origin)
    implements Job {
  public static final int ANY_NODE = -1;

  public static JobSpec of(Job job) {
    return (JobSpec) job;
  }

  /** This job, as made from a row of input at the given place. */
  public JobSpec madeFrom(Row values, String place) {
    return new JobSpec(
        name,
        command,
        callable,
        values,
        cpus,
        memory,
        node,
        after,
        attempts,
        timeout,
        environment,
        directory,
        outputs,
        place);
  }

  /** A refusal that cites where this job was written. */
  public BatchException refusal(String reason) {
    return new BatchException(
        (origin.isEmpty() ? "" : origin + ": ")
            + (name.isEmpty() ? "each job " : "job " + name + " ")
            + reason);
  }
}
