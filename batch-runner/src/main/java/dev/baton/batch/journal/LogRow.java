package dev.baton.batch.journal;

import dev.baton.batch.process.Outcome;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A row of the job log, in GNU parallel's format. */
final class LogRow {
  /** What tells a job log from other files. */
  static final String SIGNATURE = "Seq\tHost\t";

  static final String HEADER =
      SIGNATURE + "Starttime\tJobRuntime\tSend\tReceive\tExitval\tSignal\tCommand\n";

  private static final Pattern RESULT =
      Pattern.compile(
          "[^\t]*\t[^\t]*\t[^\t]*\t *(\\d{1,9})\\.(\\d{3})\t0\t(\\d{1,18})\t(\\d{1,3})\t(\\d{1,3})\t");

  private LogRow() {}

  static String encode(Attempt attempt, String host) {
    String runtime = seconds(attempt.millis());
    return String.join(
            "\t",
            Long.toString(attempt.sequence()),
            host,
            seconds(attempt.start()),
            " ".repeat(Math.max(0, 10 - runtime.length())) + runtime,
            "0",
            Long.toString(attempt.outputBytes()),
            Integer.toString(attempt.outcome().exitValue()),
            Integer.toString(attempt.outcome().signal()),
            attempt.command().replace('\n', '\0'))
        + "\n";
  }

  /** What tells an attempt's row from all others. */
  static String key(Attempt attempt) {
    return attempt.sequence() + "@" + seconds(attempt.start());
  }

  static String key(String row) {
    String[] fields = row.split("\t", 4);
    return fields.length < 4 ? "" : fields[0] + "@" + fields[2];
  }

  /** The attempt as its row says it ended; null if the row is cut short or the job was killed. */
  static @Nullable Attempt complete(Attempt started, String row) {
    Matcher result = RESULT.matcher(row);
    return result.lookingAt()
        ? started.ended(
            Long.parseLong(result.group(1) + result.group(2)),
            Outcome.of(Integer.parseInt(result.group(4)), Integer.parseInt(result.group(5))),
            Long.parseLong(result.group(3)),
            started.evidence())
        : null;
  }

  private static String seconds(long millis) {
    return millis / 1000 + "." + Long.toString(1000 + millis % 1000).substring(1);
  }
}
