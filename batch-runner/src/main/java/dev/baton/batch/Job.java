package dev.baton.batch;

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
public record Job(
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
    String origin) {
  public static final int ANY_NODE = -1;

  /** A job that bash runs. The command may use {@code {cpus}} and {@code {node}}. */
  public static Builder shell(String name, String command) {
    return new Builder(name, Template.shell(command, null).fill(Row.EMPTY), null);
  }

  /**
   * A job that runs in this JVM, where {@code Scheduler.current()} is a scheduler confined to the
   * job's CPUs. A timeout or a stop interrupts it.
   */
  public static Builder call(String name, Callable<?> callable) {
    return new Builder(name, "", callable);
  }

  /** A job that bash runs exactly as written. */
  public static Builder verbatim(String name, String command) {
    return new Builder(name, command, null);
  }

  /** Collects a job's settings. */
  public static final class Builder {
    private static final Path HERE = Path.of("");

    private final String name;
    private final String command;
    private final @Nullable Callable<?> callable;
    private final List<String> after = new ArrayList<>();
    private final Map<String, String> environment = new TreeMap<>();
    private final List<Path> outputs = new ArrayList<>();
    private Row row = Row.EMPTY;
    private int cpus;
    private long memory;
    private int node = ANY_NODE;
    private int attempts;
    private @Nullable Duration timeout;
    private Path directory = HERE;
    private String origin = "";

    private Builder(String name, String command, @Nullable Callable<?> callable) {
      this.name = name;
      this.command = command;
      this.callable = callable;
    }

    public Builder cpus(int cpus) {
      this.cpus = (int) Quantities.atLeast(1, cpus, "cpus");
      return this;
    }

    public Builder memory(long bytes) {
      this.memory = Quantities.atLeast(1, bytes, "memory");
      return this;
    }

    public Builder node(int node) {
      this.node = (int) Quantities.atLeast(0, node, "node");
      return this;
    }

    public Builder after(String... names) {
      Collections.addAll(after, names);
      return this;
    }

    /** How often the job may be tried in all, as GNU parallel's {@code --retries} counts. */
    public Builder attempts(int attempts) {
      this.attempts = (int) Quantities.atLeast(1, attempts, "retries");
      return this;
    }

    public Builder timeout(Duration timeout) {
      this.timeout = Quantities.positive(timeout, "timeout");
      return this;
    }

    public Builder environment(String variable, String value) {
      if (!variable.matches("[A-Za-z_][A-Za-z0-9_]*")) {
        throw new BatchException("\"" + variable + "\" cannot name an environment variable");
      }
      environment.put(variable, value);
      return this;
    }

    public Builder directory(Path directory) {
      this.directory = directory;
      return this;
    }

    public Builder output(Path file) {
      outputs.add(file);
      return this;
    }

    public Builder row(Row row) {
      this.row = row;
      return this;
    }

    public Builder origin(String origin) {
      this.origin = origin;
      return this;
    }

    public Job build() {
      return new Job(
          name,
          command,
          callable,
          row,
          cpus,
          memory,
          node,
          after.isEmpty() ? List.of() : after.stream().distinct().toList(),
          attempts,
          timeout,
          environment.isEmpty() ? Map.of() : Map.copyOf(environment),
          directory,
          List.copyOf(outputs),
          origin);
    }
  }

  /** A refusal that cites where this job was written. */
  public BatchException refusal(String reason) {
    return new BatchException(
        (origin.isEmpty() ? "" : origin + ": ")
            + (name.isEmpty() ? "each job " : "job " + name + " ")
            + reason);
  }
}
