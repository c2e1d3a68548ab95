package dev.baton.batch.resume;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.files.FileState;
import dev.baton.batch.journal.Past;
import dev.baton.batch.spec.JobSpec;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that decides whether a job must run.
 *
 * @param forced whether the user has asked for it to run in any case
 * @param sequence its position in the input
 * @param past its last attempt, or null
 * @param superseded whether a different job has since run under its name
 * @param runsFirst the title of a prerequisite that has to run, or null
 * @param lineage the sum of its prerequisites' stamps
 * @param disk gives a file's present state for its recorded one; asked only for what matters
 */
public record Situation(
    LogMode mode,
    boolean forced,
    JobSpec job,
    long sequence,
    @Nullable Past past,
    boolean superseded,
    @Nullable String runsFirst,
    long lineage,
    UnaryOperator<FileState> disk) {}
