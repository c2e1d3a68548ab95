package dev.baton.fork;

import dev.baton.internal.Abandonable;
import org.jspecify.annotations.Nullable;

/** Where a group's tasks wait if their forker has no queue on the group's scheduler. */
interface OutsideTasks extends Abandonable {
  /** Queues a task that its group has counted. If this throws, it will never run. */
  void add(StealableChore<?> chore);

  /** Claims the oldest task that no worker has. */
  @Nullable StealableChore<?> take();
}
