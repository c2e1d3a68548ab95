package dev.baton.cli.run;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions;
import dev.baton.batch.BatchOptions.Layout;
import dev.baton.batch.BatchOptions.MemoryMode;
import dev.baton.batch.template.Shell;
import dev.baton.batch.units.Quantities;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where jobs run. */
final class PlacementOptions {
  /** What {@code -j 0}, GNU parallel's "as many as possible", comes to. */
  private static final int MANY_SLOTS = 256;

  @Option(
      names = {"-j", "--jobs"},
      paramLabel = "N",
      description =
          "Run at most N jobs at once (default: as many as fit). Also +N, -N or N%% of the CPUs. Above the CPU count, jobs share CPUs.")
  @Nullable String jobs;

  @Option(
      names = "--cpus",
      paramLabel = "N",
      description = "CPUs for each job (default: 1, or with -j an even share).")
  @Nullable Integer cpus;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description =
          "Memory for each job, such as 4G. A job waits until that much is not promised to others.")
  @Nullable String memory;

  @Option(
      names = "--placement",
      paramLabel = "HOW",
      completionCandidates = Layouts.class,
      description = "compact (default): fill a node first; spread: take the emptiest.")
  Layout layout = Layout.COMPACT;

  @Option(names = "--no-smt", description = "Use one hardware thread of each core.")
  boolean noSmt;

  @Option(
      names = "--mem-policy",
      paramLabel = "POLICY",
      completionCandidates = MemoryModes.class,
      description = "preferred (default), bind or interleave, over the job's nodes.")
  MemoryMode memoryMode = MemoryMode.PREFERRED;

  @Option(names = "--no-thread-env", description = "Do not set OMP_NUM_THREADS and its kin.")
  boolean noThreadVariables;

  @Option(
      names = "--slurm",
      paramLabel = "N",
      description = "Run as a Slurm array of up to N shards, and wait for it.")
  @Nullable Integer shards;

  @Option(
      names = "--sbatch",
      paramLabel = "OPTIONS",
      description = "Pass options to sbatch, as in --sbatch='--time=60 -p long'.")
  List<String> sbatch = new ArrayList<>();

  static final class Layouts implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return lowerCase(Layout.values());
    }
  }

  static final class MemoryModes implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return lowerCase(MemoryMode.values());
    }
  }

  private static Iterator<String> lowerCase(Enum<?>[] values) {
    return Arrays.stream(values).map(value -> value.name().toLowerCase(Locale.ROOT)).iterator();
  }

  void applyTo(BatchOptions.Builder options, IntSupplier cpuCount) {
    options
        .slots(jobs == null ? 0 : slots(jobs, cpuCount))
        .cpus(positive(cpus, "--cpus"))
        .memory(memory == null ? 0 : Quantities.parseSize(memory))
        .layout(layout)
        .smt(!noSmt)
        .memoryMode(memoryMode)
        .threadVariables(!noThreadVariables)
        .shards(positive(shards, "--slurm"))
        .sbatchOptions(sbatch.stream().flatMap(text -> Shell.options(text).stream()).toList());
  }

  private static int slots(String text, IntSupplier cpuCount) {
    if (text.matches("[-+]\\d{1,6}")) {
      return Math.max(1, cpuCount.getAsInt() + Integer.parseInt(text));
    } else if (text.matches("\\d{1,5}%")) {
      return Math.max(1, cpuCount.getAsInt() * Integer.parseInt(text.replace("%", "")) / 100);
    } else if (!text.matches("\\d{1,9}")) {
      throw new BatchException("-j takes N, +N, -N or N%, not \"" + text + "\"");
    }
    int slots = Integer.parseInt(text);
    return slots == 0 ? Math.max(MANY_SLOTS, cpuCount.getAsInt()) : slots;
  }

  private static int positive(@Nullable Integer value, String option) {
    if (value != null && value < 1) {
      throw new BatchException(option + " must be at least 1, not " + value);
    }
    return value == null ? 0 : value;
  }
}
