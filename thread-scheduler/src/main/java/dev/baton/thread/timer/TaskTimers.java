package dev.baton.thread.timer;

import dev.baton.Cadence;
import dev.baton.PeriodicTask;
import dev.baton.internal.Abandonable;
import dev.baton.internal.StackHeadroom;
import dev.baton.internal.Waits;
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

  TaskTimers(SchedulerTimers owner) {
    // With one stripe, equal deadlines keep their order even between threads.
    super(owner, owner.scheduler.policy().isSerial() ? 1 : TimerThread.STRIPES);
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
    return accept(new OneShot.OfRunnable(this, time.after(delayNanos), body));
  }

  <T extends @Nullable Object> ScheduledFuture<T> schedule(Callable<T> body, long delayNanos) {
    return accept(new OneShot.OfCallable<>(this, time.after(delayNanos), body));
  }

  ScheduledFuture<?> schedule(
      Callable<@Nullable Object> body, Future<?> programs, long delayNanos) {
    return accept(new OneShot.OfFuture(this, time.after(delayNanos), body, programs));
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

  private <T extends TaskEntry> T accept(T entry) {
    if (!tryAdd(entry)) {
      throw owner.rejection();
    }
    return entry;
  }

  PeriodicTask repeat(
      Cadence cadence, Callable<@Nullable Void> body, @Nullable Future<?> programs) {
    long first = time.after(Waits.nanos(cadence.initialDelay()));
    Periodic task = new Periodic(this, new Recurrence(cadence, first), body, programs);
    if (!task.trySchedule()) {
      throw owner.rejection();
    }
    return task;
  }

  boolean tryAdd(TaskEntry entry) {
    return !owner.scheduler.isShutdown() && queue.offer(entry);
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
    for (int count = 0; count < DISPATCHES_PER_TURN; count++) {
      TaskEntry due = queue.poll();
      if (due == null) {
        rest();
        return;
      }
      owner.lateness.add(Math.max(0, now - due.deadline));
      dispatch(due.task());
    }
    wake();
  }

  private void dispatch(TimedTask<?> task) {
    try {
      owner.access.dispatch(task);
      undelivered = null;
    } catch (OutOfMemoryError noRoom) {
      undelivered = task;
      throw noRoom;
    }
  }

  /** Call after cancelling, with no lock held. The timer thread cannot wait for itself. */
  void keepPace() {
    if (queue.isFarBehind() && !(owner.clock instanceof TimerThread clock && clock.isCaller())) {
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
      if (queue.cancel(entry)) {
        task.abandon();
        dropped.add(task);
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
