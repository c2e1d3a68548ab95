package dev.baton.batch.engine;

import static dev.baton.batch.units.Quantities.count;
import static dev.baton.batch.units.Quantities.formatMillis;

import dev.baton.batch.BatchResult;
import java.util.ArrayList;
import java.util.List;

/** The progress bar and the closing words, as text. */
final class Summary {
  private static final int BAR_WIDTH = 24;
  static final int MOST_NAMED_FAILURES = 20;
  private static final int LONGEST_TITLE = 200;

  private Summary() {}

  static String bar(Tally.Progress progress, long elapsedMillis) {
    long done = progress.done();
    long total = progress.total();
    String failed = progress.failed() == 0 ? "" : ", " + progress.failed() + " failed";
    if (total <= 0) {
      return done + " done" + failed + ", " + formatMillis(elapsedMillis) + " so far";
    }
    int filled = (int) (BAR_WIDTH * Math.min(done, total) / total);
    long left = (long) ((double) elapsedMillis / Math.max(1, done) * Math.max(0, total - done));
    return "[%s%s] %d/%d%s%s"
        .formatted(
            "#".repeat(filled),
            "-".repeat(BAR_WIDTH - filled),
            done,
            total,
            failed,
            done == 0 ? "" : ", about " + formatMillis(left) + " left");
  }

  static List<String> closing(BatchResult result, long elapsedMillis) {
    List<String> lines = new ArrayList<>();
    result.failures().stream().limit(MOST_NAMED_FAILURES).forEach(f -> lines.add(failure(f)));
    if (result.failed() > lines.size()) {
      lines.add("and " + count(result.failed() - lines.size(), "more failure"));
    }
    lines.add(
        count(result.succeeded(), "job")
            + " succeeded"
            + clause(result.failed(), "failed")
            + clause(result.skipped().size(), "skipped")
            + clause(result.unfinished(), "unfinished")
            + clause(result.succeededBefore(), "done before")
            + " in "
            + formatMillis(elapsedMillis));
    return lines;
  }

  /** Such as {@code job 3 failed (exit 1): gzip a}. */
  static String failure(BatchResult.Failure failure) {
    String title = failure.title();
    return "job %d failed (%s): %s"
        .formatted(
            failure.sequence(),
            failure.reason(),
            title.length() > LONGEST_TITLE ? title.substring(0, LONGEST_TITLE) + "..." : title);
  }

  private static String clause(long number, String what) {
    return number == 0 ? "" : ", " + number + " " + what;
  }
}
