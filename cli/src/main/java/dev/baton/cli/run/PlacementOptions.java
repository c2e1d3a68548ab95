package dev.baton.cli.run;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions;
import dev.baton.batch.BatchOptions.Layout;
import dev.baton.batch.BatchOptions.MemoryMode;
import dev.baton.batch.template.Shell;
import dev.baton.batch.units.Quantities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Stack;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that say where jobs run. */
final class PlacementOptions {
  /** What {@code -j 0}, GNU parallel's "as many as possible", comes to. */
  private static final int MANY_SLOTS = 256;

  private static final String RELATIVE = "[-+]\\d{1,6}|\\d{1,5}(\\.\\d+)?%";

  @Option(
      names = {"-j", "--jobs", "-P", "--max-procs"},
      paramLabel = "N",
      description =
          "Run at most N jobs at once (default: as many as fit). Also +N, -N or N%% of the CPUs, rounded up; 0 means at least 256. Above the CPU count, jobs share CPUs.")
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
      description =
          "compact (default): fill a node first, with whole cores; spread: take the emptiest node, and a different core for each CPU.")
  Layout layout = Layout.COMPACT;

  @Option(
      names = "--no-smt",
      description = "Use one hardware thread of each core; on Slurm, ask for --hint=nomultithread.")
  boolean noSmt;

  @Option(
      names = "--mem-policy",
      paramLabel = "POLICY",
      completionCandidates = MemoryModes.class,
      description =
          "preferred (default), bind or interleave, over the job's nodes. bind can get a job killed while other nodes have room.")
  MemoryMode memoryMode = MemoryMode.PREFERRED;

  @Option(
      names = "--no-pin",
      description = "Let jobs run on any CPU, with memory from any node. They are still counted.")
  boolean noPin;

  @Option(names = "--delay", paramLabel = "TIME", description = "Start jobs at least TIME apart.")
  @Nullable String delay;

  @Option(
      names = "--load",
      paramLabel = "N",
      description = "Start no job while N threads run on the host. Also +N, -N or N%% of the CPUs.")
  @Nullable String load;

  @Option(
      names = "--memfree",
      paramLabel = "SIZE",
      description =
          "Start no job while the host has less available. Below half, end the youngest and run it later.")
  @Nullable String freeMemory;

  @Option(names = "--nice", paramLabel = "N", description = "Run jobs with this niceness.")
  @Nullable Integer nice;

  @Option(
      names = "--no-thread-env",
      description =
          "Do not set *_NUM_THREADS for OMP, OPENBLAS, GOTO, MKL, BLIS, NUMEXPR, NUMBA, RAYON and JULIA, nor VECLIB_MAXIMUM_THREADS, POLARS_MAX_THREADS and GOMAXPROCS. Setting OMP_NUM_THREADS yourself also leaves the next five alone.")
  boolean noThreadVariables;

  @Option(
      names = "--slurm",
      paramLabel = "N",
      description = "Run as a Slurm array of up to N shards, and wait for it.")
  @Nullable Integer shards;

  @Option(
      names = "--sbatch",
      paramLabel = "OPTIONS",
      parameterConsumer = AnyWord.class,
      description = "Pass options to sbatch, as in --sbatch='--time=60 -p long'.")
  List<String> sbatch = new ArrayList<>();

  /**
   * Takes the value even if it looks like one of this command's own options, as {@code -t5} does.
   */
  static final class AnyWord implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
      if (words.isEmpty()) {
        throw new ParameterException(command.commandLine(), "--sbatch needs options for sbatch");
      }
      option.<List<String>>getValue().add(words.pop());
    }
  }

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
        .pin(!noPin)
        .delay(delay == null ? Duration.ZERO : Quantities.parseDuration(delay))
        .maxLoad(load == null ? 0 : maxLoad(load, cpuCount))
        .freeMemory(freeMemory == null ? 0 : Quantities.parseBytes(freeMemory))
        .nice(nice)
        .cpus(positive(cpus, "--cpus"))
        .memory(memory == null ? 0 : Quantities.parseSize(memory))
        .layout(layout)
        .smt(!noSmt)
        .memoryMode(memoryMode)
        .threadVariables(!noThreadVariables)
        .shards(positive(shards, "--slurm"))
        .sbatchOptions(sbatch.stream().flatMap(text -> Shell.options(text).stream()).toList());
  }

  /** How many jobs of a list run at once. */
  int jobsAtOnce(IntSupplier cpuCount) {
    int each =
        jobs != null
            ? slots(jobs, cpuCount)
            : shards != null
                ? 1
                : Math.max(1, cpuCount.getAsInt() / Math.max(1, positive(cpus, "--cpus")));
    return each * Math.max(1, positive(shards, "--slurm"));
  }

  private static double maxLoad(String text, IntSupplier cpuCount) {
    if (text.matches(RELATIVE)) {
      return relative(text, cpuCount);
    } else if (!text.matches("\\d{1,9}(\\.\\d+)?") || Double.parseDouble(text) == 0) {
      throw new BatchException("--load takes N above 0, +N, -N or N%, not \"" + text + "\"");
    }
    return Double.parseDouble(text);
  }

  /** A percentage is rounded up. */
  private static int relative(String text, IntSupplier cpuCount) {
    double number = Double.parseDouble(text.replace("%", ""));
    return (int)
        Math.max(
            1,
            text.endsWith("%")
                ? Math.ceil(cpuCount.getAsInt() * number / 100)
                : cpuCount.getAsInt() + number);
  }

  private static int slots(String text, IntSupplier cpuCount) {
    if (text.matches(RELATIVE)) {
      return relative(text, cpuCount);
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
