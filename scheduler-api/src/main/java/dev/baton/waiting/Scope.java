package dev.baton.waiting;

import dev.baton.internal.Host;
import org.jspecify.annotations.Nullable;

/** What a running task can be cancelled through, as its waits see it. */
public interface Scope {
  /** Whether a task in this scope is cancelled, if it runs on the given scheduler. */
  boolean isCancelledOn(@Nullable Host host);

  /** Arranges for a waiter to be woken when the scope is cancelled, or wakes it now. */
  void watch(Waiter waiter);

  void unwatch(Waiter waiter);

  /** Until the nearest deadline: zero once that has passed, {@link Waits#FOREVER} without one. */
  long nanosLeft();
}
