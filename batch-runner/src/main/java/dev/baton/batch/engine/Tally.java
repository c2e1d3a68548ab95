package dev.baton.batch.engine;

import dev.baton.batch.BatchResult;
import dev.baton.batch.JobSource;
import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Counts;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.spec.Halt;
import dev.baton.batch.spec.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts what becomes of the jobs, and derives the exit status from it. */
public final class Tally {
  private static final int MOST_LISTED_FAILURES = 100;
  private static final int MANY_FAILURES_STATUS = 101;
  private static final int NOT_HALTED = -1;

  /**
   * How far the run has come.
   *
   * @param total the jobs of this run, or {@link JobSource#UNKNOWN_SIZE}
   */
  public record Progress(long done, long failed, long total) {}

  private final Halt halt;
  private final List<BatchResult.Failure> failures = new ArrayList<>();
  private final Map<String, String> skipped = new LinkedHashMap<>();
  private final Map<String, Optional<Object>> values = new HashMap<>();
  private final Map<String, Throwable> exceptions = new HashMap<>();
  private long inputSize = JobSource.UNKNOWN_SIZE;
  private long succeeded;
  private long failed;
  private long succeededBefore;
  private long failedBefore;
  private long failedBeforeWithOutputs;
  private long admitted;
  private long rejoinedFailures;
  private int haltStatus = NOT_HALTED;

  public Tally(Halt halt) {
    this.halt = halt;
  }

  /** Says how many jobs the input has, with those that will not run. */
  public synchronized void inputSize(long size) {
    inputSize = size;
  }

  /** Counts jobs that have been read and are to run. */
  public synchronized void admitted(long count) {
    admitted += count;
  }

  /** Says that no more jobs will be admitted. */
  public synchronized void inputEnded() {
    inputSize = Math.max(inputSize, admitted + succeededBefore + failedBefore);
  }

  /** Counts failures that no runner has reported yet, because theirs was killed. */
  public synchronized void rejoinedFailures(long count) {
    rejoinedFailures += count;
  }

  synchronized void leftAlone(State state, boolean owesOutputs) {
    if (state == State.SUCCEEDED) {
      succeededBefore++;
    } else {
      failedBefore++;
      failedBeforeWithOutputs += owesOutputs ? 1 : 0;
    }
  }

  /** Counts a job that will not run because {@code cause} failed. */
  public synchronized void skipped(String name, String cause) {
    skipped.putIfAbsent(name, cause);
  }

  synchronized void returned(String name, @Nullable Object value) {
    values.put(name, Optional.ofNullable(value));
    exceptions.remove(name);
  }

  synchronized void threw(String name, Throwable exception) {
    exceptions.put(name, exception);
  }

  /** Counts a job's last attempt, and returns whether that is what halts the run. */
  public synchronized boolean ended(Attempt attempt) {
    if (attempt.state() == State.SUCCEEDED) {
      succeeded++;
    } else if (attempt.state().isFailure() && failed++ < MOST_LISTED_FAILURES) {
      failures.add(attempt.asFailure());
    }
    if (haltStatus != NOT_HALTED || !halt.reached(succeeded, failed, total())) {
      return false;
    }
    haltStatus = statusAtHalt(attempt.outcome().shellStatus());
    return true;
  }

  /** The exit status of a run that halted at a job whose own status was {@code lastStatus}. */
  private int statusAtHalt(int lastStatus) {
    if (halt.percent()) {
      return (int) Math.ceil(100.0 * failed / total());
    } else if (halt.trigger() == Halt.Trigger.SUCCESS) {
      return 0;
    }
    return halt.threshold() == 1 ? lastStatus : (int) Math.min(failed, MANY_FAILURES_STATUS);
  }

  public synchronized boolean hasHalted() {
    return haltStatus != NOT_HALTED;
  }

  public synchronized Progress progress() {
    return new Progress(succeeded + failed + skipped.size(), failed, total());
  }

  synchronized Counts counts(long run, boolean ended) {
    return new Counts(run, inputSize, succeededBefore, failedBefore, skipped.size(), ended);
  }

  private long total() {
    return inputSize == JobSource.UNKNOWN_SIZE
        ? inputSize
        : inputSize - succeededBefore - failedBefore;
  }

  synchronized long failedBefore() {
    return failedBefore;
  }

  /** The name of each skipped job, and of the job whose failure is to blame. */
  synchronized Map<String, String> skipped() {
    return new LinkedHashMap<>(skipped);
  }

  /** The result, which is a success only if no job was left undone. */
  synchronized BatchResult result(boolean stopped) {
    long unfinished = Math.max(0, Math.max(admitted, total()) - progress().done());
    boolean incomplete = stopped || unfinished > 0 || !skipped.isEmpty();
    // Status 0 promises that every declared output is there, whichever run failed to make one.
    long allFailed = failed + Math.max(rejoinedFailures, failedBeforeWithOutputs);
    int status = (int) Math.min(Math.max(allFailed, incomplete ? 1 : 0), MANY_FAILURES_STATUS);
    if (halt.percent() && failed > 0 && total() > 0) {
      status = statusAtHalt(status);
    }
    return new Totals(
        succeeded,
        failed,
        unfinished,
        succeededBefore,
        failedBefore,
        List.copyOf(failures),
        List.copyOf(skipped.keySet()),
        Map.copyOf(values),
        Map.copyOf(exceptions),
        haltStatus == NOT_HALTED ? status : haltStatus);
  }
}
