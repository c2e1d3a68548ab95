package dev.baton.batch.report;

import static dev.baton.batch.units.Quantities.formatMillis;

import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.output.Console;
import dev.baton.batch.slurm.Unmerged;
import dev.baton.batch.units.Quantities;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** A log's latest run as text. It takes no lock and writes nothing, so it works during the run. */
public final class Status {
  private static final int MOST_ROWS = 20;
  private static final int MOST_ERROR_LINES = 10;
  private static final int LONGEST_TITLE = 200;

  private final List<String> lines = new ArrayList<>();
  private final boolean whole;

  private Status(boolean whole) {
    this.whole = whole;
  }

  /**
   * The lines for a job log, or for its journal.
   *
   * @param whole whether to list every job and all that was kept of its errors
   */
  public static List<String> render(Path log, boolean whole) {
    Path journal = Journal.find(log);
    Unmerged unmerged = new Unmerged(Journal.logOf(journal));
    LatestRun run = new LatestRun();
    Journal.read(journal, run);
    unmerged.replay(run);
    long now = System.currentTimeMillis();
    Standing standing = new Standing(run, unmerged, now);

    Status status = new Status(whole);
    status.lines.addAll(standing.lines());
    status.lines.set(0, log + ": " + status.lines.get(0));
    status.section(
        "Running",
        standing.running(),
        attempt ->
            status.job(
                attempt,
                formatMillis(Math.max(0, now - attempt.start())) + " on " + run.hostOf(attempt)));
    status.section("Failed", standing.failures(), status::failure);
    status.usage(StepUsage.of(run.everyJob()));
    return status.lines.stream().map(Console::printable).toList();
  }

  private <T> void section(String heading, List<T> items, Consumer<T> writer) {
    if (!items.isEmpty()) {
      Collections.addAll(lines, "", heading + ":");
      int shown = whole ? items.size() : Math.min(MOST_ROWS, items.size());
      items.subList(0, shown).forEach(writer);
      if (shown < items.size()) {
        lines.add("  and " + (items.size() - shown) + " more, which --all shows");
      }
    }
  }

  private void job(Attempt attempt, String remark) {
    String title = attempt.title();
    lines.add(
        "  job %d (%s): %s"
            .formatted(
                attempt.sequence(),
                remark,
                whole || title.length() <= LONGEST_TITLE
                    ? title
                    : title.substring(0, LONGEST_TITLE) + "..."));
  }

  private void failure(Attempt attempt) {
    job(attempt, attempt.outcome().describe());
    List<String> errors = attempt.evidence().errors().replace("\t", "  ").lines().toList();
    int hidden = whole ? 0 : Math.max(0, errors.size() - MOST_ERROR_LINES);
    if (hidden > 0) {
      lines.add("    (" + Quantities.count(hidden, "earlier line") + ", which --all shows)");
    }
    errors.subList(hidden, errors.size()).forEach(line -> lines.add("    | " + line));
  }

  private void usage(List<StepUsage> steps) {
    if (steps.isEmpty()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>(List.of(StepUsage.HEADINGS));
    steps.forEach(step -> rows.add(step.cells()));
    StringBuilder format = new StringBuilder();
    for (int column = 0; column < StepUsage.HEADINGS.size(); column++) {
      int index = column;
      format
          .append("  %-")
          .append(rows.stream().mapToInt(row -> row.get(index).length()).max().orElseThrow())
          .append('s');
    }
    section(
        "The most that one job used",
        rows,
        row -> lines.add(format.toString().formatted(row.toArray()).stripTrailing()));
  }
}
