package dev.baton.thread.timer;

import dev.baton.Cadence;
import dev.baton.PeriodicTask;
import dev.baton.internal.Abandonable;
import dev.baton.internal.StackHeadroom;
import dev.baton.thread.tasks.TaskFuture;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The timers that a program has set on one scheduler. The consumer runs on the timer thread, where
 * it only moves due tasks to the scheduler's queues, so neither a slow body nor a lack of workers
 * can hold it up.
 */
final class TaskTimers extends Timeline<TaskTimers.TaskEntry> {
  /** After this many, the timer thread turns to other schedulers' timers first. */
  private static final int DISPATCHES_PER_TURN = 1024;

  /** The consumer's: a due task for which the scheduler's queue had no memory. */
  private @Nullable TimedTask<?> undelivered;

  /** Whether timers are tasks like any other, as in the JDK's pools. */
  private final boolean preset;

  /** Held while due timers go to the scheduler. */
  private final Object dispatching = new Object();

  /** Guarded by {@link #dispatching}. */
  private boolean stopped;

  TaskTimers(SchedulerTimers owner) {
    // With one stripe, equal deadlines keep their order even between threads.
    super(
        owner,
        owner.scheduler.policy().isSerial() || owner.scheduler.isDeterministic()
            ? 1
            : TimerThread.STRIPES);
    preset = owner.scheduler.policy().isPreset();
  }

  /** One due time of a task. */
  abstract static class TaskEntry extends Entry {
    TaskEntry(long deadline) {
      super(deadline);
    }

    /** The task's future, which is also its chore. */
    abstract TimedTask<?> task();
  }

  /** What one-shot and periodic tasks share. */
  interface TimedTask<T extends @Nullable Object> extends ScheduledFuture<T>, Abandonable {
    TaskTimers timers();

    long dueAt();

    boolean isPeriodic();

    /** What runs the body and keeps the outcome. It may be made by this call. */
    TaskFuture<T> future();

    @Override
    default long getDelay(TimeUnit unit) {
      return unit.convert(dueAt() - timers().time.now(), TimeUnit.NANOSECONDS);
    }

    @Override
    default int compareTo(Delayed other) {
      return other instanceof TimedTask<?> task && task.timers() == timers()
          ? Long.compare(dueAt(), task.dueAt())
          : Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
  }

  ScheduledFuture<?> schedule(Runnable body, long delayNanos) {
    return accept(new OneShot.OfRunnable(this, time.after(delayNanos), body), delayNanos);
  }

  <T extends @Nullable Object> ScheduledFuture<T> schedule(Callable<T> body, long delayNanos) {
    return accept(new OneShot.OfCallable<>(this, time.after(delayNanos), body), delayNanos);
  }

  ScheduledFuture<?> schedule(
      Callable<@Nullable Object> body, Future<?> programs, long delayNanos) {
    return accept(new OneShot.OfFuture(this, time.after(delayNanos), body, programs), delayNanos);
  }

  /**
   * Cancels the future that a dropped timer would have run. Libraries such as Guava hand that out
   * in place of the timer's own, and those who wait for it would otherwise wait for ever.
   */
  void cancelDropped(Future<?> programs) {
    try {
      StackHeadroom.runUnreserved(() -> programs.cancel(false));
    } catch (RuntimeException | Error failure) {
      owner.scheduler.report(failure); // From a listener; the other timers must still be dropped.
    }
  }

  private <T extends TaskEntry> T accept(T entry, long delayNanos) {
    if (!tryAdd(entry, delayNanos <= 0)) {
      throw owner.access.intake().counted(owner.rejection(), null);
    }
    return entry;
  }

  PeriodicTask repeat(
      Cadence cadence, Callable<@Nullable Void> body, @Nullable Future<?> programs) {
    long first = time.after(Waits.nanos(cadence.initialDelay()));
    Periodic task = new Periodic(this, new Recurrence(cadence, first), body, programs);
    if (!task.trySchedule(/* dueNow= */ Waits.nanos(cadence.initialDelay()) <= 0)) {
      throw owner.access.intake().counted(owner.rejection(), null);
    }
    return task;
  }

  /** Returns false if the scheduler has shut down. */
  boolean tryAdd(TaskEntry entry, boolean dueNow) {
    if (owner.scheduler.isShutdown()) {
      return false;
    }
    if (preset && dueNow) {
      return admitAtOnce(entry);
    }
    countPending(true);
    boolean added = false;
    try {
      added = queue.offer(entry);
      return added;
    } finally {
      if (!added) {
        countPending(false);
      }
    }
  }

  /** By way of the timer thread, it would fall behind the tasks that are submitted next. */
  private boolean admitAtOnce(TaskEntry entry) {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      TimedTask<?> task = entry.task();
      TaskFuture<?> future = task.future();
      if (!owner.access.enter()) {
        return false;
      }
      try {
        return entry.tryTake() && owner.access.admitDue(task, future);
      } finally {
        owner.access.exit();
      }
    }
  }

  /** Returns false if the entry has already been dispatched or cancelled. */
  boolean cancel(TaskEntry entry) {
    boolean cancelled = queue.cancel(entry);
    if (cancelled) {
      countPending(false);
    }
    return cancelled;
  }

  private void countPending(boolean more) {
    if (preset) {
      owner.access.keepJvmAlive(more);
    }
  }

  @Override
  void wake() {
    owner.clock.start(0, this::runByAlarm);
  }

  @Override
  void wakeByAlarm() {
    if (undelivered != null) {
      dispatch(undelivered);
    }
    long now = time.now();
    queue.collect(now);
    if (dispatchDue(now)) {
      rest();
    } else {
      wake();
    }
  }

  /** Returns false if more may be due. */
  private boolean dispatchDue(long now) {
    synchronized (dispatching) {
      for (int count = 0; count < DISPATCHES_PER_TURN; count++) {
        TaskEntry due = stopped ? null : queue.poll();
        if (due == null) {
          return true;
        }
        owner.lateness.add(Math.max(0, now - due.deadline));
        dispatch(due.task());
      }
      return false;
    }
  }

  void stopDispatching() {
    synchronized (dispatching) {
      stopped = true;
    }
  }

  /** A preset's timers count as its tasks, so a close waits for them. */
  @Override
  void holdScheduler() {
    if (preset) {
      owner.access.enter();
    } else {
      super.holdScheduler();
    }
  }

  @Override
  void releaseScheduler() {
    if (preset) {
      owner.access.exit();
    } else {
      super.releaseScheduler();
    }
  }

  private void dispatch(TimedTask<?> task) {
    try {
      if (!preset) {
        owner.access.enqueueDue(task);
      } else if (!owner.access.admitDue(task, task.future())) {
        task.abandon();
      }
      undelivered = null;
      countPending(false);
    } catch (OutOfMemoryError noRoom) {
      undelivered = task;
      throw noRoom;
    }
  }

  /**
   * Call after cancelling, with no lock held. The timer thread cannot wait for itself, and a
   * deterministic scheduler's timers cannot run while the caller does.
   */
  void keepPace() {
    if (queue.isFarBehind()
        && !owner.scheduler.isDeterministic()
        && !(owner.clock instanceof TimerThread clock && clock.isCaller())) {
      queue.awaitReaping();
    }
  }

  private void rest() {
    if (queue.isDrained()) {
      finish();
    } else if (!trySleep()) {
      wake();
    }
  }

  @Override
  List<Runnable> drop(Ending ending) {
    long now = time.now();
    List<Runnable> dropped = new ArrayList<>();
    for (TaskEntry entry : pending(entry -> isDropped(entry, ending, now))) {
      TimedTask<?> task = entry.task();
      if (ending != Ending.SHUTDOWN_NOW) {
        if (cancel(entry)) {
          task.abandon();
        }
      } else {
        // The future takes over the body, which cancelling would drop.
        TaskFuture<?> future = task.future();
        if (cancel(entry) && future.handBack()) {
          task.abandon();
          dropped.add(task);
        }
      }
    }
    return dropped;
  }

  private static boolean isDropped(TaskEntry entry, Ending ending, long now) {
    return switch (ending) {
      case SHUTDOWN -> entry.task().isPeriodic();
      case CLOSE -> entry.task().isPeriodic() || entry.deadline > now;
      case SHUTDOWN_NOW -> true;
    };
  }
}
