package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import org.jspecify.annotations.Nullable;

/** Takes a serial scheduler's tasks, one at a time, to the one thread that runs them all. */
public interface Lane {
  /** Accepts the next task. If this throws, it has not. The caller holds off termination. */
  void offer(GroupQueues group, Runnable task);

  /** Any thread: takes the task that has not begun, if there is one. */
  @Nullable Runnable next();

  /** Called on shutdown, and again on termination. */
  void wakeToEnd();
}
