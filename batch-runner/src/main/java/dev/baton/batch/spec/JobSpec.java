package dev.baton.batch.spec;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.process.Feed;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.template.LateValue;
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
 * @param inputs files that it reads, relative to its directory
 * @param outputs files that it must leave behind, relative to its directory
 * @param sbatchOptions what it asks of Slurm, over the run's own options
 * @param origin where it was written, as messages should cite it
 * @param tag what starts each line of its output, with placeholders still open; null for the
 *     default
 * @param feed its standard input; null for an empty one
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
    List<Path> inputs,
    List<Path> outputs,
    List<String> sbatchOptions,
    String origin,
    @Nullable String tag,
    @Nullable Feed feed)
    implements Job {
  public static final int ANY_NODE = -1;

  public static JobSpec of(Job job) {
    return (JobSpec) job;
  }

  /** This job, as made from a row of input at the given place. */
  public JobSpec madeFrom(Row values, String place) {
    return madeFrom(values, place, tag, feed);
  }

  /** The same, with a tag and a standard input. */
  public JobSpec madeFrom(
      Row values, String place, @Nullable String lineStart, @Nullable Feed input) {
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
        inputs,
        outputs,
        sbatchOptions,
        place,
        lineStart,
        input);
  }

  /** What starts each line of its output, if lines are tagged. */
  public String label() {
    return tag != null ? tag : name.isEmpty() ? row.joined() : name;
  }

  /** Call when the job will not run again. */
  public void releaseFeed() {
    if (feed != null) {
      feed.release();
    }
  }

  /** Its inputs, relative to the run's folder. */
  public List<String> inputPaths() {
    return locate(inputs);
  }

  /** Its outputs, relative to the run's folder. */
  public List<String> outputPaths() {
    return locate(outputs);
  }

  private List<String> locate(List<Path> files) {
    if (files.size() <= 1) {
      return files.isEmpty() ? List.of() : List.of(locate(files.get(0)));
    }
    return files.stream().map(this::locate).distinct().toList();
  }

  private String locate(Path file) {
    Path path = directory.toString().isEmpty() ? file : directory.resolve(file);
    String text = FileNames.text(path);
    // After a link, ".." does not undo the name before it.
    if ((text.startsWith(".") || text.contains("/.")) && !text.contains("..")) {
      text = FileNames.text(path.normalize());
    }
    return text.isEmpty() ? "." : text;
  }

  /** Whether it is told its position in the input, as far as its own text shows. */
  public boolean usesNumber() {
    return LateValue.SEQUENCE.isIn(command)
        || command.contains("PARALLEL_SEQ")
        || (!environment.isEmpty()
            && environment.values().stream().anyMatch(LateValue.SEQUENCE::isIn));
  }

  /** Its name or, if it has none, its command. */
  public String title() {
    return name.isEmpty() ? LateValue.show(command) : name;
  }

  /** A refusal that cites where this job was written. */
  public BatchException refusal(String reason) {
    return cite(name.isEmpty() ? "each job" : "job " + name, reason);
  }

  /** A refusal of this job alone, which without a name goes by its number. */
  BatchException refusal(long number, String reason) {
    return cite("job " + (name.isEmpty() ? number : name), reason);
  }

  private BatchException cite(String subject, String reason) {
    return new BatchException((origin.isEmpty() ? "" : origin + ": ") + subject + " " + reason);
  }
}
