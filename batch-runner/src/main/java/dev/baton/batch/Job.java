package dev.baton.batch;

import dev.baton.batch.spec.JobBuilder;
import dev.baton.batch.spec.JobSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * A shell command or a {@link Callable}, and what it needs. Start from {@link #shell} or {@link
 * #call}. What a job leaves open comes from the {@link BatchOptions}.
 */
public sealed interface Job permits JobSpec {
  /** Unique within a graph. A job from a {@link JobSource} may have an empty one. */
  String name();

  /** A job that bash runs. The command may use {@code {cpus}} and {@code {node}}. */
  static Builder shell(String name, String command) {
    return JobBuilder.shell(name, command);
  }

  /**
   * A job that runs in this JVM, where {@code Scheduler.current()} is a scheduler confined to the
   * job's CPUs. A timeout or a stop interrupts it, and waits for it to return. Its memory and CPU
   * time are not measured.
   */
  static Builder call(String name, Callable<?> callable) {
    return new JobBuilder(name, "", callable);
  }

  /** A job that bash runs exactly as written. */
  static Builder verbatim(String name, String command) {
    return new JobBuilder(name, command, null);
  }

  /** Collects a job's settings. */
  abstract class Builder {
    /** For Baton's own implementation. Programs get a builder from {@link Job#shell}. */
    protected Builder() {}

    /** How many CPUs the job needs. */
    public abstract Builder cpus(int cpus);

    /** How much memory must be free of promises to other jobs. The job is not held to it. */
    public abstract Builder memory(long bytes);

    /** The NUMA node that the job must run on. */
    public abstract Builder node(int node);

    /** Adds jobs of the same graph that must succeed first. */
    public abstract Builder after(String... names);

    /** How often the job may be tried in all, as GNU parallel's {@code --retries} counts. */
    public abstract Builder attempts(int attempts);

    /** The time limit of each attempt. */
    public abstract Builder timeout(Duration timeout);

    /** Sets a variable for the command. No shell reads the value. */
    public abstract Builder environment(String variable, String value);

    /** Where the command runs, relative to the graph's directory. */
    public abstract Builder directory(Path directory);

    /**
     * Adds a file or folder that the job reads, relative to its directory. A resumed run repeats
     * the job if its content has changed. In a graph, the job comes after any whose output this is.
     */
    public abstract Builder input(Path file);

    /** Options for {@code sbatch}, which override {@link BatchOptions.Builder#sbatchOptions}. */
    public abstract Builder sbatchOptions(List<String> options);

    /** Adds a file or folder that the job must leave behind, relative to its directory. */
    public abstract Builder output(Path file);

    public abstract Job build();
  }
}
