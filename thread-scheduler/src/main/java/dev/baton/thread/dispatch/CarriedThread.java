package dev.baton.thread.dispatch;

import org.jspecify.annotations.Nullable;

/** A thread that a {@link CarrierDriver} carries, as a runnable context's entry names it. */
public abstract class CarriedThread {
  /** The task that it was running when it unmounted, while chores are recorded. */
  @Nullable Class<?> recordedTask;

  protected CarriedThread() {}
}
