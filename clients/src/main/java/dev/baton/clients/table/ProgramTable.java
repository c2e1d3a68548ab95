package dev.baton.clients.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each program on Baton and on its usual executor, and prints a Markdown table. */
public final class ProgramTable {
  /** JMH's own account, with every iteration and any failure. */
  private static final Path LOG = Path.of("clients/target/programs.log");

  /** A benchmark's method, and three values of its parameter {@code pool}. */
  private record Row(
      String title, String method, String baton, String usual, @Nullable Other other) {
    Row(String title, String method, @Nullable Other other) {
      this(title, method, "BATON", "DEFAULT", other);
    }
  }

  /** The strongest peer that one line of code or settings gives. */
  private record Other(String pool, String title) {}

  private static final Other ONE_FOR_EACH_CORE = new Other("NARROW", "a thread for each core");
  private static final Other FORK_JOIN = new Other("FORK_JOIN", "ForkJoinPool");
  private static final Other VIRTUAL = new Other("VIRTUAL", "virtual threads");

  private static final List<Row> ROWS =
      List.of(
          new Row("Pekko, messages between pairs", "ActorBenchmark.pairs", ONE_FOR_EACH_CORE),
          new Row("Pekko, messages all over", "ActorBenchmark.scattered", ONE_FOR_EACH_CORE),
          new Row("Reactor, brief calls", "ReactorBenchmark.brief", null),
          new Row(
              "Reactor, blocking calls",
              "ReactorBenchmark.blocking",
              new Other("WIDE", "256 threads")),
          new Row("Coroutines, requests that fan out", "CoroutineBenchmark.fanOut", null),
          new Row(
              "Coroutines, requests that block",
              "CoroutineBenchmark.blocking",
              new Other("WIDE", "1,000 threads")),
          new Row(
              "Lucene, queries from one caller",
              "SearchBenchmark.oneCaller",
              "BATON",
              "FIXED",
              FORK_JOIN),
          new Row(
              "Lucene, queries as tasks",
              "SearchBenchmark.queriesAsTasks",
              "BATON",
              "FIXED",
              FORK_JOIN),
          new Row("Spring Boot, requests of brief calls", "WebBenchmark.brief", VIRTUAL),
          new Row("Spring Boot, requests of blocking calls", "WebBenchmark.blocking", null),
          new Row(
              "Spring Boot, the same with a pool size of 64",
              "WebBenchmark.blocking",
              "BATON_WIDE",
              "WIDE",
              VIRTUAL));

  private ProgramTable() {}

  /** Takes a pattern that selects rows by title. */
  public static void main(String[] arguments) throws IOException, RunnerException {
    Pattern wanted =
        Pattern.compile(arguments.length == 0 ? "" : arguments[0], Pattern.CASE_INSENSITIVE);
    List<Row> rows = ROWS.stream().filter(row -> wanted.matcher(row.title()).find()).toList();
    if (rows.isEmpty()) {
      System.err.println("No row matches " + wanted + ". The rows are:");
      ROWS.forEach(row -> System.err.println("  " + row.title()));
      System.exit(2);
    }
    Files.deleteIfExists(LOG);
    System.out.printf(
        "JDK %s, %s, %d CPUs. Every iteration is in %s%n%n",
        Runtime.version(),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors(),
        LOG);
    System.out.println(
        "| Program and workload | Baton, a second | Its default | Ratio | Another peer | Ratio |");
    System.out.println("|---|--:|--:|--:|---|--:|");
    for (Row row : rows) {
      print(row);
    }
  }

  private static void print(Row row) throws IOException, RunnerException {
    double baton = measure(row.method(), row.baton());
    double usual = measure(row.method(), row.usual());
    String otherCells = "|";
    Other other = row.other();
    if (other != null && (!other.equals(VIRTUAL) || Runtime.version().feature() >= 21)) {
      double rate = measure(row.method(), other.pool());
      otherCells = String.format("%,.0f, %s | %.2fx", rate, other.title(), baton / rate);
    }
    System.out.printf(
        "| %s | %,.0f | %,.0f | %.2fx | %s |%n",
        row.title(), baton, usual, baton / usual, otherCells);
  }

  /** Returns operations a second: the median of all forks' iterations. */
  private static double measure(String method, String pool) throws IOException, RunnerException {
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote(method) + "$")
            .param("pool", pool)
            .shouldFailOnError(true)
            .build();
    try (PrintStream log =
        new PrintStream(Files.newOutputStream(LOG, CREATE, APPEND), true, UTF_8)) {
      return new Runner(options, OutputFormatFactory.createFormatInstance(log, VerboseMode.NORMAL))
          .runSingle()
          .getPrimaryResult()
          .getStatistics()
          .getPercentile(50);
    }
  }
}
