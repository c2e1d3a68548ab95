package dev.baton.benchmarks.survey;

import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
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
  private static final int MEASUREMENT_MILLIS = 125;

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
      forks.add(fork(setting, rows));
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

  private static List<Times> fork(Setting setting, String rows)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(setting.jvmFlags());
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Fork.class.getName(), setting.name(), rows));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (BufferedReader output = process.inputReader()) {
      List<Times> times =
          output
              .lines()
              .map(line -> line.split(" ", 2))
              .map(pair -> new Times(Double.parseDouble(pair[0]), Double.parseDouble(pair[1])))
              .toList();
      if (process.waitFor() != 0) {
        throw new IllegalStateException("The JVM for " + setting + " failed");
      }
      return times;
    }
  }

  /** One JVM: warms every contest up, and then prints each one's two times on a line. */
  static final class Fork {
    private Fork() {}

    public static void main(String[] arguments) throws Exception {
      int[] contests = contests(arguments[1]);
      for (int contest : contests) {
        warmUp(arguments[0], contest, true);
        warmUp(arguments[0], contest, false);
      }
      for (int contest : contests) {
        System.out.println(
            median(arguments[0], contest, true) + " " + median(arguments[0], contest, false));
      }
    }

    private static void warmUp(String setting, int contest, boolean onBaton) throws Exception {
      SurveyBenchmark cell = new SurveyBenchmark();
      cell.setting = Setting.valueOf(setting);
      cell.contest = contest;
      cell.onBaton = onBaton;
      cell.prepare();
      cell.runFor(WARM_UP_MILLIS);
      cell.shutDown();
    }

    private static double median(String setting, int contest, boolean onBaton)
        throws RunnerException {
      return new Runner(
              new OptionsBuilder()
                  .include(SurveyBenchmark.class.getName())
                  .param("setting", setting)
                  .param("contest", String.valueOf(contest))
                  .param("onBaton", String.valueOf(onBaton))
                  .forks(0)
                  .warmupIterations(0) // The cell settles by itself.
                  .measurementIterations(1)
                  .measurementTime(TimeValue.milliseconds(MEASUREMENT_MILLIS))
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
