package dev.baton.thread.timer;

import dev.baton.internal.Abandonable;
import dev.baton.internal.Host;

/** The ways into a scheduler that only its timers and message loops may use. */
public interface SchedulerAccess {
  Host scheduler();

  /** Queues a chore whatever the limits, even after shutdown. A worker may keep it for itself. */
  void enqueue(Runnable chore);

  /** Like {@link #enqueue}, but always behind the work that is waiting. */
  void enqueueLast(Runnable chore);

  /** Queues a due timer: like {@link #enqueueLast}, but on a serial scheduler it takes its turn. */
  void dispatch(Abandonable timer);

  /** Holds off termination until {@link #exit}; false if it is too late. */
  boolean enter();

  void exit();
}
