package dev.baton.batch.report;

import static dev.baton.batch.units.Quantities.count;
import static dev.baton.batch.units.Quantities.formatMillis;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.baton.batch.BatchException;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.process.Outcome.State;
import dev.baton.resource.IdSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;

/** A run's journal as one HTML page, which has no scripts and loads nothing. */
public final class Report {
  /** Marks a file as one of these pages, and so as safe to replace. */
  public static final String SIGNATURE = "<!DOCTYPE html>\n<!-- baton report -->";

  private static final int SLOWEST_JOBS = 20;
  private static final int MOST_FAILURES = 1000;

  private final Html html = new Html();
  private final Chronicle chronicle = new Chronicle();

  private Report() {}

  /** The page for a job log, or for its journal. */
  public static String render(Path log) {
    Path journal = Journal.beside(log);
    if (!Files.exists(journal) && log.toString().endsWith(".journal")) {
      journal = log;
    } else if (!Files.exists(journal)) {
      throw new BatchException(
          log + " is not a job log of baton run --joblog: there is no " + journal.getFileName());
    }
    Report report = new Report();
    long damaged = Journal.read(journal, report.chronicle);
    report.chronicle.complete();
    report.write(String.valueOf(log.getFileName()), damaged);
    return report.html.toString();
  }

  private void write(String name, long damaged) {
    html.add(SIGNATURE);
    html.add(
        """
        <html lang="en"><head><meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>{}: Baton report</title><style>""",
        name);
    html.add(style());
    html.add("</style></head><body><h1>{}</h1>", name);
    if (damaged > 0) {
      html.add("<p>{} left out.</p>", count(damaged, "damaged record"));
    }
    if (chronicle.attempts().isEmpty()) {
      html.add("<p>No job has been started.</p>");
    } else {
      writeBody();
    }
    html.add("</body></html>");
  }

  private void writeBody() {
    List<Lanes.Group> groups = Lanes.of(chronicle);
    writeFigures(groups);
    html.add(
        """
        <h2>Timeline</h2><p class="legend"><i class="succeeded"></i>succeeded
        <i class="failed"></i>failed <i class="retried"></i>tried again
        <i class="stopped"></i>unfinished. Point at a bar for its job.""");
    html.add(chronicle.starts().size() > 1 ? "A line marks a pause between runs.</p>" : "</p>");
    new Timeline(html, chronicle).draw(groups);
    writeTable(
        "Failed and unfinished jobs",
        chronicle.lastAttempts().stream()
            .filter(attempt -> attempt.state() != State.SUCCEEDED)
            .sorted(Comparator.comparingLong(Attempt::sequence))
            .toList(),
        MOST_FAILURES);
    writeTable(
        "Slowest jobs",
        chronicle.lastAttempts().stream()
            .filter(attempt -> attempt.state().isFinished())
            .sorted(Comparator.comparingLong(Attempt::millis).reversed())
            .limit(SLOWEST_JOBS)
            .toList(),
        SLOWEST_JOBS);
  }

  private void writeFigures(List<Lanes.Group> groups) {
    long succeeded = jobsThat(State.SUCCEEDED);
    long failed = jobsThat(State.FAILED);
    long busy = groups.stream().mapToLong(Lanes.Group::busyMillis).sum();
    int cpus = groups.stream().mapToInt(group -> group.lanes().size()).sum();
    html.add(
        """
        <p>Started {}.</p><dl>
        <div><dt>Succeeded</dt><dd>{}</dd></div><div><dt>Failed</dt><dd>{}</dd></div>
        <div><dt>Unfinished</dt><dd>{}</dd></div><div><dt>Running time</dt><dd>{}</dd></div>
        <div><dt>Utilisation of {}</dt><dd>{}%</dd></div></dl>""",
        Instant.ofEpochMilli(chronicle.starts().get(0)).truncatedTo(ChronoUnit.SECONDS),
        succeeded,
        failed,
        chronicle.lastAttempts().size() - succeeded - failed,
        formatMillis(chronicle.length()),
        count(cpus, "CPU"),
        Math.round(100.0 * busy / cpus / chronicle.length()));
  }

  private long jobsThat(State state) {
    return chronicle.lastAttempts().stream().filter(attempt -> attempt.state() == state).count();
  }

  private void writeTable(String heading, List<Attempt> attempts, int most) {
    html.add("<h2>{}</h2>", heading);
    if (attempts.isEmpty()) {
      html.add("<p>None.</p>");
      return;
    }
    html.add("<table><tr><th>Seq<th>Time<th>Host<th>CPUs<th>Result<th>Job");
    for (Attempt attempt : attempts.subList(0, Math.min(most, attempts.size()))) {
      html.add(
          "<tr><td>{}<td>{}<td>{}<td>{}<td><i class=\"{}\"></i>{}<td><b>{}</b> <code>{}</code>",
          attempt.sequence(),
          attempt.state() == State.STARTED ? "" : formatMillis(attempt.millis()),
          chronicle.runnerOf(attempt).host(),
          IdSet.copyOf(attempt.cpus()),
          Html.kind(attempt),
          Html.verdict(attempt),
          attempt.name(),
          attempt.command());
    }
    html.add("</table>");
    if (attempts.size() > most) {
      html.add("<p>The job log has the other {}.</p>", attempts.size() - most);
    }
  }

  private static String style() {
    try {
      return Resources.toString(Resources.getResource(Report.class, "report.css"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
