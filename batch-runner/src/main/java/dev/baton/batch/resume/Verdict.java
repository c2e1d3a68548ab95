package dev.baton.batch.resume;

import dev.baton.batch.BatchOptions.LogMode;
import dev.baton.batch.files.FileState;
import dev.baton.batch.files.FileState.Role;
import dev.baton.batch.journal.Past;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.spec.JobSpec;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Whether a job must run, and why.
 *
 * @param reason for the user, to follow "because"
 */
public record Verdict(boolean mustRun, String reason) {
  private static final Verdict STANDS = new Verdict(false, "its result stands");

  /**
   * The one place where this is decided. It reads nothing but its argument, and changes nothing.
   */
  public static Verdict of(Situation situation) {
    JobSpec job = situation.job();
    Past past = situation.past();
    if (situation.forced()) {
      return run("it is forced");
    } else if (situation.superseded() && (past == null || job.outputs().isEmpty())) {
      // With outputs to show for it, an earlier version's success can stand again.
      return run("its command, directory or variables have changed");
    } else if (past == null) {
      return run("it has not run here before");
    } else if (situation.mode() != LogMode.RESUME && situation.mode() != LogMode.RESUME_FAILED) {
      return run("the run is not resumed");
    } else if (!past.state().isFinished()) {
      return run("its last attempt did not finish");
    } else if (past.state() == State.FAILED && situation.mode() == LogMode.RESUME_FAILED) {
      return run("it failed");
    } else if (situation.runsFirst() != null) {
      return run("it comes after " + situation.runsFirst() + ", which has to run");
    } else if (past.lineage() != situation.lineage()) {
      return run("the jobs before it have changed, or have run since");
    } else if (!past.ranAs(situation.sequence()) && job.usesNumber()) {
      return run("it uses its number, which was " + past.number());
    }
    List<FileState> files =
        Objects.requireNonNull(past.files(), "the files of a version 1 record are filled in first");
    String change = change("input", job.inputPaths(), files, situation.disk());
    if (change == null && past.state() == State.SUCCEEDED) {
      change = change("output", job.outputPaths(), files, situation.disk());
    }
    return change == null ? STANDS : run(change);
  }

  /** How the first of the inputs or outputs differs from the record; null if none does. */
  private static @Nullable String change(
      String kind, List<String> declared, List<FileState> recorded, UnaryOperator<FileState> disk) {
    if (declared.isEmpty()) {
      return null;
    }
    boolean inputs = kind.equals("input");
    Set<String> roots = Set.copyOf(declared);
    Set<String> unseen = new HashSet<>(declared);
    for (FileState then : recorded) {
      if ((then.role() == Role.INPUT) == inputs && FileState.isWithin(then.path(), roots)) {
        unseen.remove(then.path());
        FileState now = disk.apply(then);
        if (!now.hasContentOf(then)) {
          return "its "
              + kind
              + " "
              + then.path()
              + (now.size() == FileState.MISSING ? " has gone" : " has changed");
        }
      }
    }
    return unseen.isEmpty()
        ? null
        : "nothing is recorded of its " + kind + " " + Collections.min(unseen);
  }

  private static Verdict run(String reason) {
    return new Verdict(true, reason);
  }
}
