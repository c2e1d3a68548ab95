package dev.baton.benchmarks.sharing;

import dev.baton.Parallel;
import dev.baton.Scheduler;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;

/**
 * Measures how schedulers share the machine, beside ForkJoinPools. These are rates, shares and
 * tails under a standing load, which JMH's timed operations do not express. Each round measures
 * every case, so that drift hits all alike; the first is discarded, and medians are printed. Linux
 * only.
 *
 * <p>Arguments: the number of rounds (5), then any of {@code idle busy weights request} (all).
 */
public final class SharingReport {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long SETTLE_MILLIS = 100;
  private static final long MEASURE_MILLIS = 700;
  private static final int REQUESTS = 150;
  private static final int CHORES_PER_REQUEST = 40;

  private final Map<String, List<Double>> figures = new LinkedHashMap<>();
  private final Map<String, List<Double>> latencies = new LinkedHashMap<>();

  private SharingReport() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5;
    List<String> cases =
        arguments.length > 1
            ? Arrays.asList(arguments).subList(1, arguments.length)
            : List.of("idle", "busy", "weights", "request");
    new SharingReport().measure(cases);
    SharingReport report = new SharingReport();
    for (int round = 0; round < rounds; round++) {
      report.measure(cases);
    }
    report.figures.forEach((name, values) -> print(name, quantile(values, 0.5)));
    report.latencies.forEach(
        (name, values) -> {
          print("request, " + name + ": median ms", quantile(values, 0.5));
          print("request, " + name + ": p99 ms", quantile(values, 0.99));
        });
  }

  private void measure(List<String> cases) throws IOException, InterruptedException {
    for (String name : cases) {
      switch (name) {
        case "idle" -> note("beside 16 idle: throughput / alone", besideIdle(16) / besideIdle(0));
        case "busy" -> note("8 busy: throughput, Baton / ForkJoinPool", busy(true) / busy(false));
        case "weights" -> weights();
        case "request" -> requests();
        default -> throw new IllegalArgumentException("there is no case " + name);
      }
    }
  }

  private static double besideIdle(int idle) throws InterruptedException {
    try (Pools pools = new Pools()) {
      for (int i = 0; i < idle; i++) {
        pools.scheduler(1).execute(Flood::chore);
      }
      pools.flood(pools.scheduler(1));
      Thread.sleep(SETTLE_MILLIS);
      return throughput(pools);
    }
  }

  private double busy(boolean baton) throws IOException, InterruptedException {
    try (Pools pools = new Pools()) {
      for (int i = 0; i < 8; i++) {
        pools.flood(pools.either(baton));
      }
      Thread.sleep(SETTLE_MILLIS);
      long start = System.nanoTime();
      long runnableBefore = runnableNanos();
      double throughput = throughput(pools);
      double runnable = (double) (runnableNanos() - runnableBefore) / (System.nanoTime() - start);
      note("8 busy, " + name(baton) + ": chores a second", throughput);
      note("8 busy, " + name(baton) + ": runnable threads a core", runnable / CORES);
      return throughput;
    }
  }

  private void weights() throws InterruptedException {
    try (Pools pools = new Pools()) {
      Flood heavy = pools.flood(pools.scheduler(3));
      Flood light = pools.flood(pools.scheduler(1));
      Thread.sleep(SETTLE_MILLIS);
      long heavyBefore = heavy.done();
      long lightBefore = light.done();
      Thread.sleep(MEASURE_MILLIS);
      double ratio = (double) (heavy.done() - heavyBefore) / (light.done() - lightBefore);
      note("weights 3:1: ratio of chores", ratio);
    }
  }

  private void requests() throws InterruptedException {
    try (Pools pools = new Pools()) {
      Scheduler scheduler = pools.scheduler(1);
      timeRequests(pools, true, () -> scheduler.invoke(() -> split(CHORES_PER_REQUEST)));
    }
    try (Pools pools = new Pools()) {
      ForkJoinPool pool = pools.forkJoinPool();
      timeRequests(pools, false, () -> pool.invoke(new Split(CHORES_PER_REQUEST)));
    }
  }

  private void timeRequests(Pools pools, boolean baton, Runnable request)
      throws InterruptedException {
    for (int i = 0; i < 4; i++) {
      pools.flood(pools.either(baton));
    }
    Thread.sleep(SETTLE_MILLIS);
    List<Double> millis = latencies.computeIfAbsent(name(baton), name -> new ArrayList<>());
    for (int i = 0; i < REQUESTS; i++) {
      Thread.sleep(5 + i % 7);
      long start = System.nanoTime();
      request.run();
      millis.add((System.nanoTime() - start) / 1e6);
    }
  }

  private static int split(int chores) {
    if (chores == 1) {
      Flood.chore();
      return 1;
    }
    return Parallel.join(() -> split(chores / 2), () -> split(chores - chores / 2), Integer::sum);
  }

  private static final class Split extends RecursiveAction {
    private static final long serialVersionUID = 1L;
    private final int chores;

    Split(int chores) {
      this.chores = chores;
    }

    @Override
    protected void compute() {
      if (chores == 1) {
        Flood.chore();
      } else {
        invokeAll(new Split(chores / 2), new Split(chores - chores / 2));
      }
    }
  }

  private static double throughput(Pools pools) throws InterruptedException {
    long start = System.nanoTime();
    long before = pools.done();
    Thread.sleep(MEASURE_MILLIS);
    return (pools.done() - before) * 1e9 / (System.nanoTime() - start);
  }

  /** The time for which all of the process's threads have run or waited for a CPU. */
  private static long runnableNanos() throws IOException {
    long total = 0;
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
      for (Path thread : threads) {
        try {
          String[] fields = Files.readString(thread.resolve("schedstat")).split(" ", -1);
          total += Long.parseLong(fields[0]) + Long.parseLong(fields[1]);
        } catch (IOException e) {
          // The thread has just ended.
        }
      }
    }
    return total;
  }

  private void note(String name, double value) {
    figures.computeIfAbsent(name, key -> new ArrayList<>()).add(value);
  }

  private static String name(boolean baton) {
    return baton ? "Baton" : "ForkJoinPool";
  }

  static double quantile(List<Double> values, double fraction) {
    return values.stream().sorted().toList().get((int) (fraction * values.size()));
  }

  private static void print(String name, double value) {
    System.out.printf("%-50s %10.3f%n", name, value);
  }
}
