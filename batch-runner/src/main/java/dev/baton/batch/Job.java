package dev.baton.batch;

import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.template.Row;
import dev.baton.batch.template.Template;
import dev.baton.batch.units.Quantities;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A shell command or a {@link Callable}, and what it needs. Start from {@link #shell} or {@link
 * #call}. What a job leaves open comes from the {@link BatchOptions}.
 */
public sealed interface Job permits JobSpec {
  /** Unique within a graph. A job from a {@link JobSource} may have an empty one. */
  String name();

  /** A job that bash runs. The command may use {@code {cpus}} and {@code {node}}. */
  static Builder shell(String name, String command) {
    return new Builder(name, Template.shell(command, null).fill(Row.EMPTY), null);
  }

  /**
   * A job that runs in this JVM, where {@code Scheduler.current()} is a scheduler confined to the
   * job's CPUs. A timeout or a stop interrupts it.
   */
  static Builder call(String name, Callable<?> callable) {
    return new Builder(name, "", callable);
  }

  /** A job that bash runs exactly as written. */
  static Builder verbatim(String name, String command) {
    return new Builder(name, command, null);
  }

  /** Collects a job's settings. */
  final class Builder {
    private static final Path HERE = Path.of("");

    private final String name;
    private final String command;
    private final @Nullable Callable<?> callable;
    private final List<String> after = new ArrayList<>();
    private final Map<String, String> environment = new TreeMap<>();
    private final List<Path> outputs = new ArrayList<>();
    private int cpus;
    private long memory;
    private int node = JobSpec.ANY_NODE;
    private int attempts;
    private @Nullable Duration timeout;
    private Path directory = HERE;

    private Builder(String name, String command, @Nullable Callable<?> callable) {
      this.name = name;
      this.command = command;
      this.callable = callable;
    }

    /** How many CPUs the job needs. */
    public Builder cpus(int cpus) {
      this.cpus = (int) Quantities.atLeast(1, cpus, "cpus");
      return this;
    }

    /** How much memory must be free of promises to other jobs. The job is not held to it. */
    public Builder memory(long bytes) {
      this.memory = Quantities.atLeast(1, bytes, "memory");
      return this;
    }

    /** The NUMA node that the job must run on. */
    public Builder node(int node) {
      this.node = (int) Quantities.atLeast(0, node, "node");
      return this;
    }

    /** Adds jobs of the same graph that must succeed first. */
    public Builder after(String... names) {
      Collections.addAll(after, names);
      return this;
    }

    /** How often the job may be tried in all, as GNU parallel's {@code --retries} counts. */
    public Builder attempts(int attempts) {
      this.attempts = (int) Quantities.atLeast(1, attempts, "retries");
      return this;
    }

    /** The time limit of each attempt. */
    public Builder timeout(Duration timeout) {
      this.timeout = Quantities.positive(timeout, "timeout");
      return this;
    }

    /** Sets a variable for the command. No shell reads the value. */
    public Builder environment(String variable, String value) {
      if (!variable.matches("[A-Za-z_][A-Za-z0-9_]*")) {
        throw new BatchException("\"" + variable + "\" cannot name an environment variable");
      }
      environment.put(variable, value);
      return this;
    }

    /** Where the command runs, relative to the graph's directory. */
    public Builder directory(Path directory) {
      this.directory = directory;
      return this;
    }

    /** Adds a file or folder that the job must leave behind, relative to its directory. */
    public Builder output(Path file) {
      outputs.add(file);
      return this;
    }

    public Job build() {
      return new JobSpec(
          name,
          command,
          callable,
          Row.EMPTY,
          cpus,
          memory,
          node,
          after.isEmpty() ? List.of() : after.stream().distinct().toList(),
          attempts,
          timeout,
          environment.isEmpty() ? Map.of() : Map.copyOf(environment),
          directory,
          List.copyOf(outputs),
          "");
    }
  }
}
