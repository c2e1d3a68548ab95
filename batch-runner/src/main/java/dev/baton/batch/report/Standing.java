package dev.baton.batch.report;

import static dev.baton.batch.units.Quantities.count;
import static dev.baton.batch.units.Quantities.formatMillis;

import dev.baton.batch.BatchException;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Counts;
import dev.baton.batch.journal.Runner;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.slurm.Unmerged;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a log's latest run stands now: whether it goes on, and how many jobs are in each state. */
final class Standing {
  private static final int MOST_QUEUE_LINES = 10;

  private final Counts counts;
  private final List<Attempt> attempts;
  private final List<Attempt> failures = new ArrayList<>();
  private final List<String> queueLines = new ArrayList<>();
  private final String state;
  private final long now;
  private boolean active;

  Standing(LatestRun run, Unmerged unmerged, long now) {
    this.now = now;
    counts = run.counts();
    attempts = run.attempts();
    attempts.stream().filter(attempt -> attempt.state().isFailure()).forEach(failures::add);
    failures.addAll(run.failuresKept());
    failures.sort(Comparator.comparingLong(Attempt::sequence));
    state = unmerged.isEmpty() ? askRunner(run.runner()) : askSlurm(unmerged, run.runner());
  }

  private String askRunner(@Nullable Runner runner) {
    if (counts.ended()) {
      return left() > 0 || counts.total() < 0 ? "stopped early; --resume goes on" : "finished";
    } else if (runner != null && !runner.isLocal()) {
      active = true;
      return "running on " + runner.host() + ", unless it was killed there";
    }
    active = runner != null && runner.isAlive();
    return active ? "running" : "not running; --resume does whatever is left";
  }

  private String askSlurm(Unmerged unmerged, @Nullable Runner runner) {
    List<Unmerged.Queued> queue;
    try {
      queue = unmerged.queue();
    } catch (BatchException e) {
      active = true;
      return "submitted to Slurm, which cannot be asked: " + e.getMessage();
    }
    long running = queue.stream().filter(entry -> entry.state().equals("RUNNING")).count();
    if (running > 0) {
      queueLines.add("Slurm: " + count(running, "shard") + " running");
    }
    queue.stream()
        .filter(entry -> !entry.state().equals("RUNNING"))
        .limit(MOST_QUEUE_LINES)
        .forEach(
            entry ->
                queueLines.add(
                    "Slurm: %s is %s (%s)"
                        .formatted(
                            entry.id(), entry.state().toLowerCase(Locale.ROOT), entry.reason())));
    active = !queue.isEmpty() || (runner != null && runner.isLocal() && runner.isAlive());
    return active ? "on Slurm" : "ended on Slurm; --resume merges the shards' work and goes on";
  }

  List<Attempt> running() {
    return active
        ? attempts.stream()
            .filter(attempt -> attempt.state() == State.STARTED || attempt.state() == State.RETRIED)
            .toList()
        : List.of();
  }

  List<Attempt> failures() {
    return failures;
  }

  private long finishedNow() {
    return attempts.stream().filter(attempt -> attempt.state().isFinished()).count();
  }

  /** The jobs that are running or still to run, as far as they are known. */
  private long left() {
    long known =
        counts.total() - counts.succeededBefore() - counts.failedBefore() - counts.skipped();
    return Math.max(known, attempts.size()) - finishedNow();
  }

  /** The state of the run, the counts, an estimate, and what Slurm says. */
  List<String> lines() {
    long done =
        counts.succeededBefore()
            + attempts.stream().filter(attempt -> attempt.state() == State.SUCCEEDED).count();
    int running = running().size();
    List<String> lines = new ArrayList<>(List.of(state));
    lines.add(
        (counts.total() < 0 ? "" : count(counts.total(), "job") + ": ")
            + done
            + " done, "
            + running
            + " running, "
            + failures.size()
            + " failed, "
            + (counts.skipped() == 0 ? "" : counts.skipped() + " skipped, ")
            + (counts.total() < 0 ? "an unknown number" : left() - running)
            + " waiting");
    if (active && counts.total() >= 0 && left() > 0) {
      lines.add(estimate());
    }
    lines.addAll(queueLines);
    return lines;
  }

  /** Supposes that jobs go on finishing at the rate that they have since the first one started. */
  private String estimate() {
    long finished = finishedNow();
    if (finished == 0) {
      return "no estimate until a job has finished";
    }
    long elapsed =
        Math.max(0, now - attempts.stream().mapToLong(Attempt::start).min().orElseThrow());
    return "about " + formatMillis((long) ((double) elapsed / finished * left())) + " left";
  }
}
