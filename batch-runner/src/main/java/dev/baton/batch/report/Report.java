package dev.baton.batch.report;

import static dev.baton.batch.units.Quantities.count;
import static dev.baton.batch.units.Quantities.formatMillis;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.process.Usage;
import dev.baton.batch.slurm.Unmerged;
import dev.baton.resource.IdSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A run's journal as one HTML page, which has no scripts and loads nothing. */
public final class Report {
  /** Marks a file as one of these pages, and so as safe to replace. */
  public static final String SIGNATURE = "<!DOCTYPE html>\n<!-- baton report -->";

  private static final int SLOWEST_JOBS = 20;
  private static final int MOST_FAILURES = 1000;

  private final Html html = new Html();
  private final Chronicle chronicle = new Chronicle();
  private final LatestRun latest = new LatestRun();
  private final Set<Long> running = new HashSet<>();

  private Report() {}

  /** The page for a job log, or for its journal. */
  public static String render(Path log) {
    Path journal = Journal.find(log);
    Unmerged unmerged = new Unmerged(Journal.logOf(journal));
    Report report = new Report();
    LatestRun latest = report.latest;
    long damaged = Journal.read(journal, report.chronicle);
    Journal.read(journal, latest);
    unmerged.replay(report.chronicle);
    unmerged.replay(latest);
    long now = System.currentTimeMillis();
    Standing standing = new Standing(latest, unmerged, now);
    report.running.addAll(standing.running().stream().map(Attempt::id).toList());
    report.chronicle.complete(report.running, now);
    report.write(String.valueOf(log.getFileName()), damaged, standing);
    return report.html.toString();
  }

  private void write(String name, long damaged, Standing standing) {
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
    html.add("<p>Latest run: {}.</p>", String.join("; ", standing.lines()));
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
    List<Attempt> results = latest.results();
    writeFigures(groups, results);
    html.add(
        """
        <h2>Timeline</h2><p class="legend"><i class="succeeded"></i>succeeded
        <i class="failed"></i>failed <i class="retried"></i>tried again
        <i class="stopped"></i>unfinished. Point at a bar for its job.""");
    html.add(chronicle.starts().size() > 1 ? "A line marks a pause between runs.</p>" : "</p>");
    new Timeline(html, chronicle).draw(groups);
    writeTable(
        "Failed and unfinished jobs",
        results.stream().filter(attempt -> attempt.state() != State.SUCCEEDED).toList(),
        MOST_FAILURES);
    writeUsage();
    writeTable(
        "Slowest jobs",
        results.stream()
            .filter(attempt -> attempt.state().isFinished())
            .sorted(Comparator.comparingLong(Attempt::millis).reversed())
            .limit(SLOWEST_JOBS)
            .toList(),
        SLOWEST_JOBS);
    writeTable(
        "Largest jobs",
        results.stream()
            .filter(attempt -> peak(attempt) > 0 && !attempt.evidence().usage().peakIsBound())
            .sorted(Comparator.comparingLong(Report::peak).reversed())
            .limit(SLOWEST_JOBS)
            .toList(),
        SLOWEST_JOBS);
  }

  private static long peak(Attempt attempt) {
    return attempt.evidence().usage().peakBytes();
  }

  private void writeUsage() {
    List<StepUsage> steps = StepUsage.of(latest.everyJob());
    if (!steps.isEmpty()) {
      html.add("<h2>The most that one job used</h2><table class=\"usage\">");
      html.add("<tr>" + "<th>{}".repeat(StepUsage.HEADINGS.size()), StepUsage.HEADINGS.toArray());
      steps.stream()
          .limit(MOST_FAILURES)
          .forEach(
              step ->
                  html.add(
                      "<tr>" + "<td>{}".repeat(StepUsage.HEADINGS.size()), step.cells().toArray()));
      html.add("</table>");
    }
  }

  private void writeFigures(List<Lanes.Group> groups, List<Attempt> results) {
    long succeeded = jobsThat(results, State.SUCCEEDED);
    long failed = jobsThat(results, State.FAILED) + jobsThat(results, State.BLOCKED);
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
        results.size() - succeeded - failed,
        formatMillis(chronicle.length()),
        count(cpus, "CPU"),
        Math.round(100.0 * busy / cpus / chronicle.length()));
  }

  private static long jobsThat(List<Attempt> results, State state) {
    return results.stream().filter(attempt -> attempt.state() == state).count();
  }

  private void writeTable(String heading, List<Attempt> attempts, int most) {
    html.add("<h2>{}</h2>", heading);
    if (attempts.isEmpty()) {
      html.add("<p>None.</p>");
      return;
    }
    html.add("<table><tr><th>Seq<th>Time<th>CPU time<th>Memory<th>Host<th>CPUs<th>Result<th>Job");
    for (Attempt attempt : attempts.subList(0, Math.min(most, attempts.size()))) {
      Usage usage = attempt.evidence().usage();
      html.add(
          "<tr><td>{}<td>{}<td>{}<td>{}<td>{}<td>{}<td><i class=\"{}\"></i>{}<td><b>{}</b> <code>{}</code>",
          attempt.sequence(),
          attempt.state() == State.STARTED ? "" : formatMillis(attempt.millis()),
          usage.cpuMillis() == Usage.UNKNOWN ? "" : formatMillis(usage.cpuMillis()),
          usage.describePeak(),
          chronicle.runnerOf(attempt).host(),
          IdSet.copyOf(attempt.cpus()),
          Html.kind(attempt),
          running.contains(attempt.id()) ? "running" : Html.verdict(attempt),
          attempt.name(),
          attempt.command());
      if (!attempt.evidence().errors().isBlank()) {
        html.addLines(attempt.evidence().errors());
      }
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
