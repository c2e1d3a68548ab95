package dev.baton.batch.engine;

import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.process.Outcome.State;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Writes this machine's attempts to the job log, if there is one.
 *
 * <p>At a time limit Slurm signals the jobs and the runner together, so a job may end, even with
 * status 0 from a trap, just before the runner hears of it. Under Slurm, a stop therefore takes
 * back the results of the last moment.
 */
final class Recorder {
  private static final long SUSPECT_SUCCESS_MILLIS = 100;
  private static final long SUSPECT_FAILURE_MILLIS = 2000;
  private static final long SIGNAL_DELAY_MILLIS = 300;

  private final Run run;
  private final @Nullable JobLog log;
  private final boolean underSlurm = System.getenv("SLURM_JOB_ID") != null;
  private final Queue<Attempt> recent = new ArrayDeque<>();

  Recorder(Run run, @Nullable JobLog log) {
    this.run = run;
    this.log = log;
  }

  /** If an earlier success could outlive a power cut, half-written outputs would pass for it. */
  void started(Attempt attempt, boolean hasOutputs) {
    if (log != null) {
      log.record(attempt, JobLog.LOCAL);
      if (hasOutputs && log.history().state(attempt.id()) == State.SUCCEEDED) {
        log.sync();
      }
    }
  }

  void spawned(long id, long pid) {
    if (log != null) {
      log.recordProcess(id, pid);
    }
  }

  void ended(Attempt attempt) {
    if (log != null) {
      log.record(attempt, JobLog.LOCAL);
      if (underSlurm && attempt.state().isFinished()) {
        remember(attempt);
      }
    }
  }

  private synchronized void remember(Attempt attempt) {
    recent.add(attempt);
    long horizon = run.stop.getNow(System.currentTimeMillis()) - SUSPECT_FAILURE_MILLIS;
    while (!recent.isEmpty() && end(recent.element()) < horizon) {
      recent.remove();
    }
  }

  /** Call when the last job has ended. */
  synchronized void finish() {
    if (log == null) {
      return;
    }
    if (!recent.isEmpty() && run.await(run.stop, SIGNAL_DELAY_MILLIS)) {
      for (Attempt attempt : recent) {
        long suspect =
            attempt.state() == State.SUCCEEDED ? SUSPECT_SUCCESS_MILLIS : SUSPECT_FAILURE_MILLIS;
        if (end(attempt) >= run.stop.join() - suspect) {
          log.record(attempt.withOutcome(attempt.outcome().as(State.STOPPED)), JobLog.LOCAL);
        }
      }
    }
    log.sync();
  }

  private static long end(Attempt attempt) {
    return attempt.start() + attempt.millis();
  }
}
