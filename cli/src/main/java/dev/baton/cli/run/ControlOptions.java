package dev.baton.cli.run;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions;
import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.units.Quantities;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what becomes of output, failures and the record of the run. */
final class ControlOptions {
  @Option(
      names = {"-k", "--keep-order"},
      description = "Print output in the order of the input.")
  boolean keepOrder;

  @Option(names = "--tag", description = "Start each line with the job's values or name.")
  boolean tag;

  @Option(
      names = {"--line-buffer", "--lb"},
      description = "Print each line as it comes, not each job when it ends.")
  boolean lineBuffer;

  @Option(
      names = "--results",
      paramLabel = "DIR",
      description = "Keep each job's stdout and stderr under DIR instead of printing them.")
  @Nullable Path results;

  @Option(
      names = {"--progress", "--bar", "--eta"},
      description = "Show the progress bar and the summary even without a terminal.")
  boolean progress;

  @Option(names = "--retries", paramLabel = "N", description = "Try a failing job N times in all.")
  int attempts = 1;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "End a job after TIME, such as 90 or 1h30m.")
  @Nullable String timeout;

  @Option(
      names = "--grace",
      paramLabel = "TIME",
      description = "The time between TERM and KILL (default: 5s).")
  @Nullable String grace;

  @Option(
      names = {"--halt", "--halt-on-error"},
      paramLabel = "WHEN",
      description = "Give up early: now|soon,fail|success|done=N|N%%, such as now,fail=1.")
  String halt = "never";

  @Option(names = "--no-pipefail", description = "Let only a pipeline's last stage fail it.")
  boolean noPipefail;

  @Option(
      names = "--joblog",
      paramLabel = "FILE",
      description = "Log finished jobs in FILE, with FILE.journal beside it; +FILE appends.")
  @Nullable Path log;

  @Option(
      names = "--resume",
      description = "Run only the jobs that have not finished, or whose files have changed.")
  boolean resume;

  @Option(names = "--resume-failed", description = "As --resume, and run the failed jobs again.")
  boolean resumeFailed;

  @Option(
      names = "--overwrite",
      description = "Start an existing job log again. Any other file is refused.")
  boolean overwrite;

  @Option(
      names = "--only",
      paramLabel = "STEP",
      description = "Run only this step or job of the plan, and what it needs.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--force",
      paramLabel = "STEP",
      description = "Run this step or job of the plan even if its result stands.")
  List<String> force = new ArrayList<>();

  void applyTo(BatchOptions.Builder options) {
    if (results != null && results.toString().matches("(?s).*(\\{.*}.*|\\.(csv|tsv|json))")) {
      throw new BatchException("--results takes a folder; templates and tables are not supported");
    }
    // As from a shell variable that was never set.
    if (results != null && results.toString().isEmpty()) {
      throw new BatchException("--results needs a folder's name, and got an empty one");
    } else if (log != null && log.toString().matches("\\+?")) {
      throw new BatchException("--joblog needs a file's name, and got an empty one");
    }
    options
        .keepOrder(keepOrder)
        .tag(tag)
        .lineBuffer(lineBuffer)
        .results(results)
        .progress(progress || Boolean.getBoolean("baton.terminal"))
        .attempts(attempts)
        .timeout(timeout == null ? null : Quantities.parseDuration(timeout))
        .only(only)
        .force(force)
        .halt(halt)
        .pipefail(!noPipefail);
    if (grace != null) {
      options.grace(Quantities.parseDuration(grace));
    }
    options.log(logFile()).logMode(logMode());
  }

  @Nullable Path logFile() {
    return appends() ? Path.of(String.valueOf(log).substring(1)) : log;
  }

  private boolean appends() {
    return log != null && log.toString().startsWith("+");
  }

  private LogMode logMode() {
    if (overwrite && (resume || resumeFailed || appends())) {
      throw new BatchException("--overwrite cannot go with --resume, --resume-failed or +FILE");
    } else if (resume || resumeFailed) {
      return resumeFailed ? LogMode.RESUME_FAILED : LogMode.RESUME;
    }
    return overwrite ? LogMode.OVERWRITE : appends() ? LogMode.APPEND : LogMode.CREATE;
  }
}
