package dev.baton.batch.journal;

import dev.baton.batch.BatchResult;
import dev.baton.batch.files.FileState;
import dev.baton.batch.process.Outcome;
import dev.baton.batch.spec.FailedJob;
import java.util.List;

/**
 * One try at a job, as the journal records it.
 *
 * @param id what makes the job the same job in a later run
 * @param run the runner that made the attempt
 * @param sequence the job's position in the input, from 1
 * @param lineage a digest of the attempts at its prerequisites that it built on
 * @param start milliseconds since the epoch
 * @param millis how long it ran
 * @param outputBytes how much it wrote to its standard output
 */
public record Attempt(
    long id,
    long run,
    long sequence,
    long lineage,
    String name,
    String command,
    List<Integer> cpus,
    long start,
    long millis,
    Outcome outcome,
    long outputBytes,
    Evidence evidence) {

  /** The same attempt, ended. */
  public Attempt ended(long millis, Outcome outcome, long outputBytes, Evidence evidence) {
    return new Attempt(
        id,
        run,
        sequence,
        lineage,
        name,
        command,
        cpus,
        start,
        millis,
        outcome,
        outputBytes,
        evidence);
  }

  public Attempt withOutcome(Outcome other) {
    return ended(millis, other, outputBytes, evidence);
  }

  public Attempt withFiles(List<FileState> files) {
    return ended(
        millis, outcome, outputBytes, new Evidence(evidence.usage(), evidence.errors(), files));
  }

  public Outcome.State state() {
    return outcome.state();
  }

  /** As a program is told of it, if it failed. */
  public BatchResult.Failure asFailure() {
    return new FailedJob(
        sequence, title(), outcome.exitValue(), outcome.signal(), outcome.describe());
  }

  /** The job's name or, if it has none, its command. */
  public String title() {
    return name.isEmpty() ? command : name;
  }
}
