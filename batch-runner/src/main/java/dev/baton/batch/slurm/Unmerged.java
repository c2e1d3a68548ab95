package dev.baton.batch.slurm;

import dev.baton.batch.BatchException;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Journal;
import dev.baton.batch.journal.Runner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The work that a log's Slurm arrays are doing, or have done, and that is not yet in the log. */
public final class Unmerged {
  /**
   * An array, or one element of it, that Slurm still has.
   *
   * @param state such as {@code PENDING}
   * @param reason why it is pending, such as {@code Priority}
   */
  public record Queued(String id, String state, String reason) {}

  private final List<Submission> submissions;
  private final List<Runner> runners = new ArrayList<>();
  private final List<Attempt> attempts = new ArrayList<>();

  /** Call this before reading the log itself, so that a merge in between hides nothing. */
  public Unmerged(Path log) {
    submissions = Submission.leftBeside(log);
    Journal.Listener collector =
        new Journal.Listener() {
          @Override
          public void runner(Runner runner) {
            runners.add(runner);
          }

          @Override
          public void attempt(Attempt attempt) {
            attempts.add(attempt);
          }
        };
    for (Submission submission : submissions) {
      try {
        submission.startedShards().forEach(shard -> submission.read(shard, collector));
      } catch (BatchException e) {
        if (Files.exists(submission.folder())) {
          throw e;
        }
      }
    }
  }

  public boolean isEmpty() {
    return submissions.isEmpty();
  }

  /** Passes on the shards' records. */
  public void replay(Journal.Listener listener) {
    runners.forEach(listener::runner);
    attempts.forEach(listener::attempt);
  }

  /** Asks Slurm what it still has. Throws if it does not answer. */
  public List<Queued> queue() {
    return submissions.stream()
        .flatMap(submission -> Slurm.queue(submission).stream())
        .map(line -> (line + "||").split("\\|", -1))
        .map(fields -> new Queued(fields[0].strip(), fields[1], fields[2]))
        .toList();
  }
}
