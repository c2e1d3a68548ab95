package dev.baton.batch.engine;

import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.JobLog;
import dev.baton.batch.journal.Past;
import dev.baton.batch.journal.Rerun;
import dev.baton.batch.process.Outcome.State;
import dev.baton.batch.process.Spawner;
import dev.baton.batch.spec.JobSpec;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Writes this machine's attempts to the job log, if there is one.
 *
 * <p>At a time limit Slurm signals the jobs and the runner together, and so does Ctrl-C where jobs
 * have no session of their own. A job may then end, even with status 0 from a trap, just before the
 * runner hears of it. There, a stop takes back the results of the last moment.
 */
final class Recorder {
  private static final long SUSPECT_SUCCESS_MILLIS = 100;
  private static final long SUSPECT_FAILURE_MILLIS = 2000;
  private static final long SIGNAL_DELAY_MILLIS = 300;

  private final Run run;
  private final @Nullable JobLog log;
  private final boolean sharesSignals =
      System.getenv("SLURM_JOB_ID") != null || !Spawner.isolatesChildren();
  private final @Nullable RecentFiles recentFiles;
  private final Queue<Attempt> recent = new ArrayDeque<>();

  Recorder(Run run, @Nullable JobLog log) {
    this.run = run;
    this.log = log;
    recentFiles = log == null ? null : new RecentFiles(run.disk, log);
  }

  boolean isRecording() {
    return log != null;
  }

  /** Call at intervals, from one thread. */
  void tick() {
    count();
    if (recentFiles != null) {
      recentFiles.settle();
    }
  }

  void count() {
    if (log != null) {
      run.recordCounts(log, false);
    }
  }

  /**
   * If a success that says nothing of its files outlived a power cut, half-written outputs would
   * pass for its own.
   */
  void started(Attempt attempt, JobSpec job) {
    if (log != null) {
      Rerun rerun = Rerun.of(attempt.id(), job);
      if (rerun != null) {
        log.record(rerun);
      }
      log.record(attempt, JobLog.LOCAL);
      Past past = job.outputs().isEmpty() ? null : log.history().past(attempt.id());
      if (past != null && past.state() == State.SUCCEEDED && past.files() == null) {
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
      if (recentFiles != null && attempt.state() == State.SUCCEEDED) {
        recentFiles.add(attempt.id(), attempt.evidence().files());
      }
      if (sharesSignals && attempt.state().isFinished() && attempt.state() != State.BLOCKED) {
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
    if (log == null || recentFiles == null) {
      return;
    }
    recentFiles.finish();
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
