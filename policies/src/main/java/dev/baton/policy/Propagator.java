package dev.baton.policy;

import org.jspecify.annotations.Nullable;

/**
 * Carries thread-bound state, such as a logging context or a class loader, from the thread that
 * submits or forks a task to the thread that runs it.
 *
 * @param <S> a snapshot of the state
 */
public interface Propagator<S extends @Nullable Object> {
  /** Takes a snapshot of the calling thread's state. */
  S capture();

  /**
   * Makes a snapshot the calling thread's state. Called before a task with its submitter's
   * snapshot, and after it with the one that the worker had before.
   */
  void install(S snapshot);
}
