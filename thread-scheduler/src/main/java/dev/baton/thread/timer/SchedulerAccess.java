package dev.baton.thread.timer;

import dev.baton.internal.Host;
import dev.baton.spi.Timers;
import dev.baton.thread.tasks.Intake;
import dev.baton.thread.tasks.TaskFuture;

/** The ways into a scheduler that only its timers and message loops may use. */
public interface SchedulerAccess {
  Host scheduler();

  Intake intake();

  /** Queues a chore whatever the limits, even after shutdown. A worker may keep it for itself. */
  void enqueue(Runnable chore);

  /** Like {@link #enqueue}, but always behind the work that is waiting. */
  void enqueueLast(Runnable chore);

  /** Like {@link #enqueueLast}, for a chore that is due: it soon runs even if no core is free. */
  void enqueueDue(Runnable chore);

  /**
   * Queues a due timer, under the limits of a preset.
   *
   * @return false if {@code shutdownNow} has already taken the tasks
   */
  boolean admitDue(Runnable timer, TaskFuture<?> future);

  /** Holds off termination for a timeline's entries. The caller has entered. */
  void addTimeline();

  void removeTimeline();

  /** Counts one more, or one fewer, reason to keep the JVM alive. */
  void keepJvmAlive(boolean more);

  /** Has the timer thread released when the scheduler ends or is collected. */
  void releaseAtEnd(Timers.Timer hold);

  /** Holds off termination until {@link #exit}; false if it is too late. */
  boolean enter();

  void exit();
}
