package dev.baton.batch.launch;

import dev.baton.batch.BatchException;
import dev.baton.batch.Job;
import dev.baton.batch.engine.Ticket;
import dev.baton.batch.files.FileState;
import dev.baton.batch.files.Ownership;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Counts;
import dev.baton.batch.journal.Folder;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.journal.Rerun;
import dev.baton.batch.output.Console;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.units.Quantities;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The jobs of a journal that have not succeeded, for {@code --retry-failed}. */
final class Failures implements Journal.Listener {
  /**
   * A job's last attempt.
   *
   * @param round the number of the last run that had the job in its list
   */
  private record Failure(Attempt attempt, @Nullable Rerun rerun, long folder, int round) {}

  private final Map<Long, Failure> failures = new HashMap<>();
  private final Map<Long, Rerun> reruns = new HashMap<>();
  private long folder;
  private int round;
  private long finished;
  private int lastWholeRound;

  @Override
  public void folder(Folder entered) {
    folder = entered.id();
    round++;
    finished = 0;
  }

  @Override
  public void rerun(Rerun rerun) {
    reruns.put(rerun.id(), rerun);
  }

  @Override
  public void attempt(Attempt attempt) {
    finished += attempt.state().isFinished() ? 1 : 0;
    if (attempt.state() == State.SUCCEEDED) {
      failures.remove(attempt.id());
      reruns.remove(attempt.id());
    } else {
      failures.put(attempt.id(), new Failure(attempt, reruns.get(attempt.id()), folder, round));
    }
  }

  @Override
  public void failureKept(long run, long id) {
    failures.computeIfPresent(
        id, (unused, old) -> new Failure(old.attempt(), old.rerun(), old.folder(), round));
  }

  @Override
  public void counts(Counts counts) {
    if (counts.ended()
        && counts.total() > 0
        && finished + counts.succeededBefore() + counts.failedBefore() >= counts.total()) {
      lastWholeRound = round;
    }
  }

  /**
   * Their tickets, in order. A job that a later list no longer had is left out: it may have been
   * corrected, and would spoil what the new version has made.
   */
  List<Ticket> tickets(long currentFolder, Console console) {
    List<Failure> current =
        failures.values().stream()
            .filter(failure -> failure.round() >= lastWholeRound)
            .sorted(Comparator.comparingLong(failure -> failure.attempt().sequence()))
            .toList();
    if (current.size() < failures.size()) {
      console.note(
          "left out "
              + Quantities.count(failures.size() - current.size(), "failed job")
              + " that a later list no longer had");
    }
    List<Ticket> tickets = new ArrayList<>();
    for (Failure failure : current) {
      Attempt attempt = failure.attempt();
      // Output is kept in order by number, so no two jobs can have the same.
      if (!tickets.isEmpty() && tickets.get(tickets.size() - 1).sequence() == attempt.sequence()) {
        throw refusal(attempt, "has failed in two versions");
      } else if (failure.folder() != currentFolder) {
        throw refusal(attempt, "ran in another folder");
      }
      tickets.add(
          new Ticket(
              attempt.sequence(),
              attempt.id(),
              job(failure),
              0,
              List.of(),
              "it did not succeed",
              Ownership.NONE));
    }
    return tickets;
  }

  private static JobSpec job(Failure failure) {
    Attempt attempt = failure.attempt();
    Rerun rerun = failure.rerun();
    List<FileState> files = attempt.evidence().files();
    if (!attempt.name().isEmpty()
        || attempt.state() == State.BLOCKED
        || (files != null && !files.isEmpty())
        || (rerun != null && !rerun.complete())) {
      throw refusal(attempt, "needs more than the log holds: a plan, declared files or its input");
    }
    Job.Builder job =
        rerun == null
            ? Job.verbatim("", attempt.command())
            : Job.verbatim("", rerun.command()).directory(rerun.directory());
    return JobSpec.of(job.build());
  }

  private static BatchException refusal(Attempt attempt, String reason) {
    return new BatchException(
        "job " + attempt.sequence() + " " + reason + "; repeat its run with --resume-failed");
  }
}
