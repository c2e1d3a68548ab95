package dev.baton.thread;

import org.jspecify.annotations.Nullable;

/** A thread that a {@link Carriage} carries, as a runnable context's entry names it. */
public abstract class Carried {
  /** The task that it was running when it unmounted, while chores are recorded. */
  @Nullable Class<?> recordedTask;

  protected Carried() {}
}
