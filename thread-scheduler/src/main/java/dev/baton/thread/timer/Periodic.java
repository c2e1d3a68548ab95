package dev.baton.thread.timer;

import dev.baton.PeriodicTask;
import dev.baton.thread.tasks.TaskFuture;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import org.jspecify.annotations.Nullable;

/** A periodic task. Each run sets the timer for the next when it ends, so no two overlap. */
final class Periodic extends TaskFuture<@Nullable Void>
    implements PeriodicTask,
        TaskTimers.TimedTask<@Nullable Void>,
        RunnableScheduledFuture<@Nullable Void> {
  private final TaskTimers timers;
  private final Recurrence recurrence;

  /** The program's task, if that is a future too. */
  private final @Nullable Future<?> programs;

  private volatile @Nullable Tick next;

  Periodic(
      TaskTimers timers,
      Recurrence recurrence,
      Callable<@Nullable Void> body,
      @Nullable Future<?> programs) {
    super(body, timers.owner.access.intake());
    this.timers = timers;
    this.recurrence = recurrence;
    this.programs = programs;
  }

  /** Sets the timer for the next run; false if the scheduler has shut down. */
  boolean trySchedule(boolean dueNow) {
    Tick tick = new Tick(recurrence.due());
    next = tick; // Before the push, after which the next run may already be setting its own.
    if (!timers.tryAdd(tick, dueNow)) {
      return false;
    }
    // Pairs with done(), which follows the change of state and reads the tick.
    tick.accepted = true;
    if (isDone()) {
      timers.cancel(tick);
    }
    return true;
  }

  @Override
  public void run() {
    if (runIfHandedBack()) {
      return;
    }
    try {
      if (!timers.owner.scheduler.isShutdown() && !isDone()) {
        runIfOnTime();
        if (isDone() || trySchedule(/* dueNow= */ false)) {
          return;
        }
      }
    } catch (OutOfMemoryError failure) {
      abandon();
      throw failure;
    }
    abandon();
  }

  private void runIfOnTime() {
    if (recurrence.begin(timers.time.now())) {
      Throwable failure = runAndReset(recurrence.stopsOnFailure());
      recurrence.end(timers.time.now(), failure != null);
      if (failure != null) {
        timers.owner.scheduler.report(failure);
      }
    }
  }

  @Override
  protected void done() {
    super.done();
    if (programs != null && isCancelled()) {
      timers.cancelDropped(programs);
    }
    Tick tick = next;
    if (tick != null && tick.accepted) {
      timers.cancel(tick);
    }
  }

  @Override
  public long runs() {
    return recurrence.runs();
  }

  @Override
  public long missedRuns() {
    return recurrence.missed();
  }

  @Override
  public TaskFuture<@Nullable Void> future() {
    return this;
  }

  @Override
  public TaskTimers timers() {
    return timers;
  }

  @Override
  public long dueAt() {
    return recurrence.due();
  }

  @Override
  public boolean isPeriodic() {
    return true;
  }

  private final class Tick extends TaskTimers.TaskEntry {
    /** Only an entry that is in the queue may be cancelled. */
    volatile boolean accepted;

    Tick(long deadline) {
      super(deadline);
    }

    @Override
    TaskTimers.TimedTask<?> task() {
      return Periodic.this;
    }
  }
}
