package dev.baton.benchmarks.survey;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Prints, as a Markdown table, how many times faster than the JDK each contest is in each setting.
 * All contests of a setting share a JVM, as a program's features do, so the JIT cannot specialize
 * either side's code to one of them.
 */
public final class Survey {
  private static final int WARM_UP_MILLIS = 50;
  private static final int SAMPLES = 3;
  private static final int SAMPLE_MILLIS = 80;

  private Survey() {}

  /** Takes a pattern for the rows' titles, one for the settings' names, and the JVMs a setting. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    String rows = arguments.length > 0 ? arguments[0] : "";
    Pattern columns = Pattern.compile(arguments.length > 1 ? arguments[1] : "");
    int forks = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 3;
    List<Setting> settings =
        Arrays.stream(Setting.values())
            .filter(each -> columns.matcher(each.name()).find())
            .toList();
    List<List<Times>> measured = new ArrayList<>();
    for (Setting setting : settings) {
      measured.add(medianOfForks(setting, rows, forks));
    }

    System.out.printf(
        "| Entry point | Peer | µs | %s |%n|---|---|--:|%s%n",
        settings.stream().map(setting -> setting.title).collect(joining(" | ")),
        "--:|".repeat(settings.size()));
    int[] contests = contests(rows);
    for (int row = 0; row < contests.length; row++) {
      Contest contest = Contest.ALL.get(contests[row]);
      System.out.printf(
          "| %s | %s | %,.0f |",
          contest.title(), contest.peerName(), measured.get(0).get(row).baton);
      for (List<Times> column : measured) {
        System.out.printf(" %.2f |", column.get(row).ratio());
      }
      System.out.println();
    }
  }

  private record Times(double baton, double peer) {
    double ratio() {
      return peer / baton;
    }
  }

  private static int[] contests(String rows) {
    Pattern wanted = Pattern.compile(rows);
    return IntStream.range(0, Contest.ALL.size())
        .filter(index -> wanted.matcher(Contest.ALL.get(index).title()).find())
        .toArray();
  }

  private static List<Times> medianOfForks(Setting setting, String rows, int count)
      throws IOException, InterruptedException {
    List<List<Times>> forks = new ArrayList<>();
    while (forks.size() < count) {
      forks.add(setting == Setting.COLD ? coldTimes(rows) : warmTimes(setting, rows));
    }
    List<Times> medians = new ArrayList<>();
    for (int row = 0; row < forks.get(0).size(); row++) {
      int wanted = row;
      medians.add(
          forks.stream()
              .map(fork -> fork.get(wanted))
              .sorted(Comparator.comparingDouble(Times::ratio))
              .toList()
              .get((count - 1) / 2));
    }
    return medians;
  }

  /** The peer's time is that of its faster side. */
  private static List<Times> warmTimes(Setting setting, String rows)
      throws IOException, InterruptedException {
    Iterator<Double> micros = launch(setting, Warm.class, setting.name(), rows).iterator();
    List<Times> times = new ArrayList<>();
    for (int contest : contests(rows)) {
      Map<Side, Double> sides = new EnumMap<>(Side.class);
      Contest.ALL.get(contest).sides().forEach(side -> sides.put(side, micros.next()));
      times.add(
          new Times(requireNonNull(sides.remove(Side.BATON)), Collections.min(sides.values())));
    }
    return times;
  }

  private static List<Times> coldTimes(String rows) throws IOException, InterruptedException {
    List<Times> times = new ArrayList<>();
    for (int contest : contests(rows)) {
      times.add(new Times(coldTime(contest, Side.BATON), coldTime(contest, Side.JDK)));
    }
    return times;
  }

  private static double coldTime(int contest, Side side) throws IOException, InterruptedException {
    return launch(Setting.COLD, Cold.class, String.valueOf(contest), side.name()).get(0);
  }

  /** Runs a program in a new JVM, and returns the numbers that it prints. */
  private static List<Double> launch(Setting setting, Class<?> program, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(setting.jvmFlags());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (BufferedReader output = process.inputReader()) {
      List<Double> numbers = output.lines().map(Double::valueOf).toList();
      if (process.waitFor() != 0) {
        throw new IllegalStateException("The JVM for " + setting + " failed");
      }
      return numbers;
    }
  }

  /** Prints the microseconds that one side of one contest takes for its first round. */
  static final class Cold {
    private Cold() {}

    public static void main(String[] arguments) throws Exception {
      SurveyBenchmark cell =
          SurveyBenchmark.of(
              Setting.COLD, Integer.parseInt(arguments[0]), Side.valueOf(arguments[1]));
      long start = System.nanoTime();
      cell.round();
      System.out.println((System.nanoTime() - start) / 1e3);
      cell.shutDown();
    }
  }

  /** Warms every contest up, and then prints the microseconds of each one's sides. */
  static final class Warm {
    private Warm() {}

    public static void main(String[] arguments) throws Exception {
      Setting setting = Setting.valueOf(arguments[0]);
      int[] contests = contests(arguments[1]);
      for (int contest : contests) {
        for (Side side : List.of(Side.BATON, Side.JDK)) {
          SurveyBenchmark cell = SurveyBenchmark.of(setting, contest, side);
          cell.runFor(WARM_UP_MILLIS);
          cell.shutDown();
        }
      }
      for (int contest : contests) {
        for (Side side : Contest.ALL.get(contest).sides()) {
          System.out.println(median(setting, contest, side));
        }
      }
    }

    private static double median(Setting setting, int contest, Side side) throws RunnerException {
      return new Runner(
              new OptionsBuilder()
                  .include(SurveyBenchmark.class.getName())
                  .param("setting", setting.name())
                  .param("contest", String.valueOf(contest))
                  .param("side", side.name())
                  .forks(0)
                  .warmupIterations(0) // The cell settles by itself.
                  .measurementIterations(SAMPLES)
                  .measurementTime(TimeValue.milliseconds(SAMPLE_MILLIS))
                  .verbosity(VerboseMode.SILENT)
                  .shouldFailOnError(true)
                  .build())
          .runSingle()
          .getPrimaryResult()
          .getStatistics()
          .getPercentile(50);
    }
  }
}
