package dev.baton.cli.attach;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.batch.units.Quantities;
import dev.baton.cli.HelpOption;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code baton top}. */
@Command(
    name = "top",
    description = "Show the schedulers and groups of a running JVM live, until Ctrl-C.",
    footerHeading = "%nExamples:%n",
    footer = {"  baton top \"$(pgrep -f shop.jar)\"", "  baton top -d 10s -n 6 4711 >minute.txt"})
public final class TopCommand implements Callable<Integer> {
  private static final String CLEAR_SCREEN = "\033[H\033[J";

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "PID", description = "A JVM of the same user.")
  long pid;

  @Option(
      names = {"-d", "--delay"},
      paramLabel = "TIME",
      description = "The time that each table covers (default: 1s).")
  String delay = "1s";

  @Option(
      names = {"-n", "--iterations"},
      paramLabel = "N",
      description = "Stop after this many tables.")
  long iterations = Long.MAX_VALUE;

  @Option(
      names = "--groups",
      paramLabel = "N",
      description = "Show this many groups of each scheduler, the most loaded (default: 10).")
  int groups = 10;

  @Mixin HelpOption help;

  @Override
  public Integer call() throws InterruptedException {
    Duration period = Quantities.positive(Quantities.parseDuration(delay), "--delay");
    Quantities.atLeast(1, iterations, "--iterations");
    Quantities.atLeast(0, groups, "--groups");
    PrintWriter out = spec.commandLine().getOut();
    try (AgentConnection connection = AgentConnection.to(pid)) {
      Optional<Reading> before = read(connection);
      // An error on the output means that its reader has gone, as with "| head".
      for (long shown = 0; shown < iterations && before.isPresent() && !out.checkError(); shown++) {
        NANOSECONDS.sleep(NANOSECONDS.convert(period));
        Optional<Reading> now = read(connection);
        if (now.isPresent()) {
          out.print(Boolean.getBoolean("baton.screen") ? CLEAR_SCREEN : shown > 0 ? "\n" : "");
          out.printf("Process %s at %tT%n", pid, LocalTime.now(ZoneId.systemDefault()));
          new TopTable(before.get(), now.get()).lines(groups).forEach(out::println);
        }
        before = now;
      }
      if (before.isEmpty()) {
        spec.commandLine().getErr().println("baton: process " + pid + " has ended");
      }
    }
    return 0;
  }

  private static Optional<Reading> read(AgentConnection connection) {
    return connection.ask(Agent.METRICS).map(rows -> new Reading(System.nanoTime(), rows));
  }
}
