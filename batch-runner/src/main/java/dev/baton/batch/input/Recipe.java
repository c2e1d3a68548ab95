package dev.baton.batch.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The templates of a list's jobs.
 *
 * @param command null if each row is a command
 * @param inputs the files that each job reads
 * @param outputs the files that each job must leave behind
 * @param tag what starts each line of output
 * @param marker what stands for all the values
 */
public record Recipe(
    @Nullable String command,
    List<String> inputs,
    List<String> outputs,
    @Nullable String directory,
    @Nullable String tag,
    String marker) {}
