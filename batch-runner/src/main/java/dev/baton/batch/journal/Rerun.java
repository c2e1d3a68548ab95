package dev.baton.batch.journal;

import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.template.LateValue;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --retry-failed} needs to know of a list's job, where the command in its attempts does
 * not say it all.
 *
 * @param command with its placeholders still open; empty unless complete
 * @param complete false if it also has input, variables or files, which only its list can give
 */
public record Rerun(long id, String command, Path directory, boolean complete) {
  /**
   * Null for a job that needs no such record, and for one with a name, which only its plan can run.
   */
  public static @Nullable Rerun of(long id, JobSpec job) {
    boolean complete =
        job.feed() == null
            && job.callable() == null
            && job.environment().isEmpty()
            && job.inputs().isEmpty()
            && job.outputs().isEmpty();
    boolean plain =
        complete && job.directory().toString().isEmpty() && !LateValue.occursIn(job.command());
    return plain || !job.name().isEmpty()
        ? null
        : new Rerun(id, complete ? job.command() : "", job.directory(), complete);
  }
}
