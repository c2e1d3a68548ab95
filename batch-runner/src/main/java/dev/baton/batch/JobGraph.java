package dev.baton.batch;

import dev.baton.batch.plan.PlanReader;
import dev.baton.batch.spec.Graph;
import java.nio.file.Path;
import java.util.List;

/**
 * Named jobs and the order between them. Immutable. A cycle, or a name that is empty, repeated or
 * unknown, is refused with a {@link BatchException}.
 */
public sealed interface JobGraph permits Graph {
  /** Jobs that run in the current directory. */
  static JobGraph of(Job... jobs) {
    return of(Path.of(""), List.of(jobs));
  }

  /** Jobs whose own directories and outputs are relative to {@code directory}. */
  static JobGraph of(Path directory, List<Job> jobs) {
    return new Graph(directory, jobs);
  }

  /** Reads a TOML plan. */
  static JobGraph read(Path plan) {
    return PlanReader.read(plan);
  }

  /** What the jobs' own directories are relative to. */
  Path directory();

  /** The jobs, in the order in which they were given. */
  List<Job> jobs();
}
