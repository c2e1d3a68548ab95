package dev.baton;

import org.jspecify.annotations.Nullable;

/** The result of a {@link TaskGroup#fork}, to be read after the group's {@code await}. */
public interface Task<T extends @Nullable Object> {
  /**
   * Returns what the task returned, or throws what it threw as {@link TaskGroup#await} would. Never
   * waits.
   *
   * @throws java.util.concurrent.CancellationException if the task was dropped
   * @throws IllegalStateException if it has not finished
   */
  T result();
}
