package dev.baton.cli.run;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions;
import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.system.FileNames;
import dev.baton.batch.units.Quantities;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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

  // The last of these three options counts.
  private boolean lineBuffer;
  private boolean ungrouped;

  @Option(
      names = {"--line-buffer", "--lb"},
      description = "Print each line as it comes; with -k, only the oldest job's.")
  void lineBuffer(boolean given) {
    lineBuffer = given;
    ungrouped = false;
  }

  @Option(
      names = {"-u", "--ungroup"},
      description = "Print output as it comes, even parts of lines.")
  void ungroup(boolean given) {
    ungrouped = given;
    lineBuffer = false;
  }

  @Option(names = "--group", description = "Print each job's output when it ends (default).")
  void group(boolean unused) {
    ungrouped = false;
    lineBuffer = false;
  }

  @Option(names = "-v", description = "Print each command before its output.")
  boolean commandsToOut;

  @Option(
      names = {"-t", "--verbose"},
      description = "Print each command to stderr as it starts.")
  boolean commandsToErr;

  @Option(
      names = "--tmpdir",
      paramLabel = "DIR",
      description = "Hold waiting output and input in DIR, which is also the jobs' TMPDIR.")
  @Nullable Path temporaryFolder;

  @Option(
      names = {"--will-cite", "--no-notice", "--gnu"},
      hidden = true)
  boolean ignored;

  @Option(
      names = "--results",
      paramLabel = "DIR",
      description =
          "Keep each job's stdout, stderr and seq instead of printing them: in DIR/1/VALUE, for a plan in DIR/NAME, for a block in DIR/NUMBER.")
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
      description =
          "End a job after TIME, such as 90 or 1h30m. Time in which it only waits for its output to be read does not count.")
  @Nullable String timeout;

  @Option(
      names = "--grace",
      paramLabel = "TIME",
      description = "The time between TERM and KILL (default: 5s).")
  @Nullable String grace;

  @Option(
      names = {"--halt", "--halt-on-error"},
      paramLabel = "WHEN",
      description =
          "Give up early: now|soon,fail|success|done=N|N%%, such as now,fail=1. now ends the running jobs; soon lets them finish.")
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
      names = "--retry-failed",
      description = "Run the job log's failed commands again, and ignore any COMMAND and values.")
  boolean retryFailed;

  @Option(
      names = "--overwrite",
      description = "Start an existing job log again. Any other file is refused.")
  boolean overwrite;

  @Option(
      names = "--only",
      paramLabel = "STEP",
      description = "Run only this step or job of the plan, and what it needs. Can be repeated.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--force",
      paramLabel = "STEP",
      description =
          "Run this step or job of the plan even if its result stands, and so the jobs after it. Can be repeated.")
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
    if (temporaryFolder != null
        && (temporaryFolder.toString().isEmpty()
            || !Files.isDirectory(temporaryFolder)
            || !Files.isWritable(temporaryFolder))) {
      throw new BatchException(
          "--tmpdir needs a folder that can be written, and \""
              + temporaryFolder
              + "\" is not one");
    }
    options
        .keepOrder(keepOrder)
        .ungrouped(ungrouped)
        .commandsToOut(commandsToOut)
        .commandsToErr(commandsToErr)
        .temporaryFolder(temporaryFolder)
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
    return appends()
        ? FileNames.path(FileNames.text(Objects.requireNonNull(log)).substring(1))
        : log;
  }

  private boolean appends() {
    return log != null && log.toString().startsWith("+");
  }

  private LogMode logMode() {
    if (overwrite && (resume || resumeFailed || retryFailed || appends())) {
      throw new BatchException(
          "--overwrite cannot go with --resume, --resume-failed, --retry-failed or +FILE");
    } else if (retryFailed) {
      return LogMode.RETRY_FAILED;
    } else if (resume || resumeFailed) {
      return resumeFailed ? LogMode.RESUME_FAILED : LogMode.RESUME;
    }
    return overwrite ? LogMode.OVERWRITE : appends() ? LogMode.APPEND : LogMode.CREATE;
  }
}
