package dev.baton.batch.spec;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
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

/** Checks and collects what becomes a {@link JobSpec}. */
public final class JobBuilder extends Job.Builder {
  private static final Path HERE = Path.of("");

  private final String name;
  private final String command;
  private final @Nullable Callable<?> callable;
  private final List<String> after = new ArrayList<>();
  private final Map<String, String> environment = new TreeMap<>();
  private final List<Path> outputs = new ArrayList<>();
  private final List<Path> inputs = new ArrayList<>();
  private List<String> sbatchOptions = List.of();
  private int cpus;
  private long memory;
  private int node = JobSpec.ANY_NODE;
  private int attempts;
  private @Nullable Duration timeout;
  private Path directory = HERE;

  public JobBuilder(String name, String command, @Nullable Callable<?> callable) {
    this.name = name;
    this.command = command;
    this.callable = callable;
  }

  /** A command whose placeholders are still to be read. */
  public static JobBuilder shell(String name, String command) {
    return new JobBuilder(name, Template.shell(command, null).fill(Row.EMPTY), null);
  }

  @Override
  public JobBuilder cpus(int cpus) {
    this.cpus = (int) Quantities.atLeast(1, cpus, "cpus");
    return this;
  }

  @Override
  public JobBuilder memory(long bytes) {
    this.memory = Quantities.atLeast(1, bytes, "memory");
    return this;
  }

  @Override
  public JobBuilder node(int node) {
    this.node = (int) Quantities.atLeast(0, node, "node");
    return this;
  }

  @Override
  public JobBuilder after(String... names) {
    Collections.addAll(after, names);
    return this;
  }

  @Override
  public JobBuilder attempts(int attempts) {
    this.attempts = (int) Quantities.atLeast(1, attempts, "retries");
    return this;
  }

  @Override
  public JobBuilder timeout(Duration timeout) {
    this.timeout = Quantities.positive(timeout, "timeout");
    return this;
  }

  @Override
  public JobBuilder environment(String variable, String value) {
    if (!variable.matches("[A-Za-z_][A-Za-z0-9_]*")) {
      throw new BatchException("\"" + variable + "\" cannot name an environment variable");
    }
    environment.put(variable, value);
    return this;
  }

  @Override
  public JobBuilder directory(Path directory) {
    this.directory = directory;
    return this;
  }

  @Override
  public JobBuilder output(Path file) {
    return declare(outputs, file);
  }

  @Override
  public JobBuilder input(Path file) {
    return declare(inputs, file);
  }

  /** An empty cell of a table names no file. */
  private JobBuilder declare(List<Path> files, Path file) {
    if (!file.toString().isEmpty()) {
      files.add(file);
    }
    return this;
  }

  @Override
  public JobBuilder sbatchOptions(List<String> options) {
    sbatchOptions = List.copyOf(options);
    return this;
  }

  @Override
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
        List.copyOf(inputs),
        List.copyOf(outputs),
        sbatchOptions,
        "",
        null,
        null);
  }
}
