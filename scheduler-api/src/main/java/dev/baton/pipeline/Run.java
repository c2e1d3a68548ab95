package dev.baton.pipeline;

import dev.baton.TaskGroup;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.parallel.Groups;
import dev.baton.pipeline.IdleWorkers.Sleeper;
import dev.baton.spi.Timers;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a pipeline. Its workers are tasks of one group, and any of them does any stage's job.
 * Each takes the job that is furthest downstream, so a chunk tends to stay on one core to the end.
 *
 * <p>No more jobs compute at once than there are virtual processors, since more workers would only
 * take turns. A job that a timer sees twice is overdue: it may be blocked, so it stops counting.
 */
final class Run {
  /** Half of the longest that a result waits behind a blocked item of the same job. */
  private static final long TICK_NANOS = 1_000_000;

  final int processors;

  private final Timers timers;

  // Guarded by this.
  private final List<Stage> stages = new ArrayList<>();
  private final IdleWorkers idle = new IdleWorkers();

  /** The running jobs that could become overdue. */
  private final List<Job> watched = new ArrayList<>();

  private int computing;
  private Timers.@Nullable Timer tick;

  private Run(List<Plan.Part> parts, boolean ordered, Host host) {
    processors = Math.max(1, host.virtualProcessorCount());
    timers = host.timers();
    Stage upstream = null;
    for (Plan.Part part : parts) {
      boolean isLast = stages.size() == parts.size() - 1;
      upstream = new Stage(this, part, upstream, ordered && !isLast, timers.nanoTime());
      stages.add(upstream);
    }
  }

  static void run(List<Plan.Part> parts, boolean ordered) {
    Run run = new Run(parts, ordered, ExecutionContext.current().currentHost());
    try {
      Groups.run(run::forkWorker);
    } catch (RuntimeException | Error failure) {
      run.stopWatching();
      run.stages.forEach(stage -> stage.abandon(failure));
      throw failure;
    }
    run.stopWatching();
  }

  private void forkWorker(TaskGroup group) {
    group.run(() -> new Worker(group).work());
  }

  /** One task of the run. */
  private final class Worker {
    private final ExecutionContext context = ExecutionContext.current();
    private final TaskGroup group;

    // What it has decided under the lock, and does outside it.
    private @Nullable Job job;
    private @Nullable Sleeper own;
    private @Nullable Sleeper toWake;
    private boolean forksSpare;

    Worker(TaskGroup group) {
      this.group = group;
    }

    void work() throws Exception {
      synchronized (Run.this) {
        idle.forkedWorkerArrived();
      }
      try {
        do {
          Waits.throwIfInterrupted();
          StackHeadroom.require();
          decide(timers.nanoTime());
        } while (act());
      } catch (Throwable failure) {
        if (job != null) {
          job.abandon(failure);
        }
        throw failure;
      }
    }

    private void decide(long now) {
      synchronized (Run.this) {
        if (job != null) {
          end(job, now);
        } else if (own != null) {
          idle.calledWorkerArrived();
        }
        Stage stage = readyStage();
        job = stage == null ? null : start(stage, now);
        boolean finished = job == null && stages.get(stages.size() - 1).isFinished();
        own = job == null && !finished ? idle.add() : null;
        // At the end, each worker that leaves wakes the next.
        toWake = finished ? idle.call() : callWorkerIfNeeded();
        forksSpare = job != null && idle.needsSpare();
      }
    }

    /** Returns false once the run is over. */
    private boolean act() throws Exception {
      wake(toWake);
      if (forksSpare) {
        forkWorker(group);
      }
      if (job != null) {
        job.context = context;
        job.stage.perform(job);
      } else if (own != null) {
        own.await();
      }
      return job != null || own != null;
    }
  }

  // Jobs. These need the lock.

  private @Nullable Stage readyStage() {
    for (int index = stages.size() - 1; index >= 0 && computing < processors; index--) {
      if (stages.get(index).canStart()) {
        return stages.get(index);
      }
    }
    return null;
  }

  private Job start(Stage stage, long now) {
    Job job = stage.start(now);
    if (stage.canBeOverdue(job)) {
      watched.add(job);
      computing += job.computes ? 1 : 0;
      keepWatching();
    }
    return job;
  }

  private void end(Job job, long now) {
    unwatch(job);
    job.stage.end(job, now);
  }

  private void unwatch(Job job) {
    if (watched.remove(job) && job.computes) {
      computing--;
    }
  }

  private @Nullable Sleeper callWorkerIfNeeded() {
    return readyStage() == null ? null : idle.call();
  }

  private static void wake(@Nullable Sleeper sleeper) {
    if (sleeper != null) {
      sleeper.wake();
    }
  }

  // Timers.

  /** After a delay, makes a change under the lock, and wakes a worker if a job can then start. */
  Timers.Timer callWorkerAfter(long delayNanos, Runnable change) {
    return timers.start(
        delayNanos,
        () -> {
          Sleeper sleeper;
          synchronized (this) {
            change.run();
            sleeper = callWorkerIfNeeded();
          }
          wake(sleeper);
        });
  }

  /** The timer runs only while there is a job to watch, so an idle pipeline wakes nobody. */
  private void keepWatching() {
    if (tick == null && !watched.isEmpty()) {
      tick = callWorkerAfter(TICK_NANOS, this::findOverdueJobs);
    }
  }

  private void findOverdueJobs() {
    for (int index = watched.size() - 1; index >= 0; index--) {
      Job job = watched.get(index);
      if (job.seen) {
        unwatch(job);
        job.stage.markOverdue(job);
      }
      job.seen = true;
    }
    tick = null;
    keepWatching();
  }

  private synchronized void stopWatching() {
    watched.clear();
    if (tick != null) {
      tick.stop();
    }
  }
}
