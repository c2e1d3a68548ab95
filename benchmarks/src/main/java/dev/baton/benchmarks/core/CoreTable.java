package dev.baton.benchmarks.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the core benchmarks and prints them as a Markdown table, with ratios and targets. */
public final class CoreTable {
  private static final int FIBONACCI_FORKS = 3_524_577;
  private static final int COLD_STARTS = 7;
  private static final String GROUP_TARGET = Runtime.version().feature() > 17 ? "1.5x" : "1.15x";

  /** A benchmark that runs on every pool, and how many tasks or joins one operation makes. */
  private record Workload(String title, String method, int tasks, String target) {}

  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload(
              "fib(32), `Parallel.join`",
              "fibonacciJoin",
              FIBONACCI_FORKS,
              Runtime.version().feature() > 17 ? "5x" : "2x"),
          new Workload("The same beside a surplus check", "fibonacciSurplus", FIBONACCI_FORKS, ""),
          new Workload("fib(32), `TaskGroup`", "fibonacciGroup", FIBONACCI_FORKS, GROUP_TARGET),
          new Workload("skynet, `TaskGroup`", "skynet", 999_999, GROUP_TARGET),
          new Workload("12 queens, `TaskGroup`", "queens", 856_188, "1x"),
          new Workload(
              "Unbalanced tree, `TaskGroup`",
              "unbalancedTree",
              UnbalancedTree.forks(UnbalancedTree.SEED, UnbalancedTree.NODES),
              "1.2x"),
          new Workload("chained_spawn", "chainedSpawn", 1_000, "2x"),
          new Workload("spawn_many", "spawnMany", 10_000, "2x"),
          new Workload("ping_pong", "pingPong", 3_001, "1.6x"),
          new Workload("yield_many", "yieldMany", 100_100, "2x"),
          new Workload("A three-way tree of `execute` calls", "tree", 88_573, "1.7x"));

  private CoreTable() {}

  /** Takes a pattern that selects rows by title. */
  public static void main(String[] arguments) throws Exception {
    Pattern wanted = Pattern.compile(arguments.length == 0 ? "" : arguments[0]);
    System.out.printf(
        "JDK %s, %s, %d CPUs%n%n",
        Runtime.version(),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors());
    System.out.println(
        "| Workload | Baton, µs | Peer, µs | Ratio | Target | Bytes a task (peer) |");
    System.out.println("|---|--:|--:|--:|--:|--:|");
    for (Workload workload : WORKLOADS) {
      if (wanted.matcher(workload.title()).find()) {
        printWorkload(workload);
      }
    }
    if (wanted.matcher("idle forRange").find()) {
      printIdleLoop("with native access", "1.7x", "--enable-native-access=ALL-UNNAMED");
      printIdleLoop("without the flag", "");
    }
    if (wanted.matcher("trickle").find()) {
      printTrickle();
    }
    if (wanted.matcher("start-up").find()) {
      printStartUp();
    }
  }

  private static void printWorkload(Workload workload) throws RunnerException {
    ChainedOptionsBuilder options = options("core\\.\\w+\\." + workload.method());
    if (workload.method().equals("chainedSpawn")) {
      options.param("pool", Arrays.stream(Pool.values()).map(Pool::name).toArray(String[]::new));
    }
    Collection<RunResult> results = run(options.addProfiler(GCProfiler.class));
    RunResult baton = best(results, true, CoreTable::median);
    RunResult peer = best(results, false, CoreTable::median);
    String bytes =
        String.format(
            "%.0f (%.0f)",
            secondary(baton, "gc.alloc.rate.norm") / workload.tasks(),
            secondary(peer, "gc.alloc.rate.norm") / workload.tasks());
    printRow(workload.title(), median(baton), median(peer), workload.target(), bytes);
  }

  private static void printIdleLoop(String how, String target, String... flags)
      throws RunnerException {
    double[] micros = new double[2];
    for (RunResult result :
        run(options("IdleLoopBenchmark\\.(baton|serial)").jvmArgsAppend(flags))) {
      micros[result.getParams().getBenchmark().endsWith("baton") ? 0 : 1] = median(result);
    }
    printRow("Idle `forRange` against the serial loop, " + how, micros[0], micros[1], target, "");
  }

  private static void printTrickle() throws RunnerException {
    Collection<RunResult> results =
        run(options("TrickleBenchmark\\.trickle").addProfiler(CpuProfiler.class));
    ToDoubleFunction<RunResult> cpu = result -> secondary(result, CpuProfiler.LABEL);
    printRow(
        "CPU for a 10 µs task each millisecond",
        cpu.applyAsDouble(best(results, true, cpu)),
        cpu.applyAsDouble(best(results, false, cpu)),
        "1x",
        "");
  }

  private static void printStartUp() throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    long[] cold = new long[COLD_STARTS];
    long[] warm = new long[COLD_STARTS];
    for (int run = 0; run < COLD_STARTS; run++) {
      Process process =
          new ProcessBuilder(
                  java, "-cp", System.getProperty("java.class.path"), StartUp.class.getName())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      String[] micros =
          new String(process.getInputStream().readAllBytes(), UTF_8).strip().split(" ", 2);
      cold[run] = Long.parseLong(micros[0]);
      warm[run] = Long.parseLong(micros[1]);
    }
    Arrays.sort(cold);
    Arrays.sort(warm);
    System.out.printf(
        "| `create` to first result, cold JVM | %,d | | | 30,000 µs | |%n", cold[COLD_STARTS / 2]);
    System.out.printf("| The same, warm | %,d | | | 1,000 µs | |%n", warm[COLD_STARTS / 2]);
  }

  private static ChainedOptionsBuilder options(String pattern) {
    return new OptionsBuilder()
        .include(pattern + "$")
        .verbosity(VerboseMode.SILENT)
        .shouldFailOnError(true);
  }

  private static Collection<RunResult> run(ChainedOptionsBuilder options) throws RunnerException {
    return new Runner(options.build()).run();
  }

  /** Returns Baton's result, or that of the fastest ForkJoinPool. */
  private static RunResult best(
      Collection<RunResult> results, boolean baton, ToDoubleFunction<RunResult> cost) {
    return results.stream()
        .filter(result -> result.getParams().getParam("pool").equals(Pool.BATON.name()) == baton)
        .min(Comparator.comparingDouble(cost))
        .orElseThrow();
  }

  private static double median(RunResult result) {
    return result.getPrimaryResult().getStatistics().getPercentile(50);
  }

  private static double secondary(RunResult result, String label) {
    return requireNonNull(result.getSecondaryResults().get(label), label)
        .getStatistics()
        .getPercentile(50);
  }

  private static void printRow(
      String title, double baton, double peer, String target, String bytes) {
    System.out.printf(
        "| %s | %,.0f | %,.0f | %.2fx | %s | %s |%n",
        title, baton, peer, peer / baton, target, bytes);
  }
}
