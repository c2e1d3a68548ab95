package dev.baton.policy;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Carries thread-bound state, such as a logging context or a class loader, from the thread that
 * submits or forks a task to the thread that runs it. Implement {@link #install} for state that can
 * be set, or {@link #call} for state that lasts only as long as a call.
 *
 * @param <S> a snapshot of the state
 */
public interface Propagator<S extends @Nullable Object> {
  /**
   * Returns a propagator for these {@code java.lang.ScopedValue}s. Each that is bound where a task
   * is submitted or forked has the same value in the task. A binding cannot be undone, so a task
   * that its group's waiter runs also sees one that was made between the fork and the wait.
   *
   * @throws IllegalArgumentException if one is no scoped value
   */
  static Propagator<?> ofScopedValues(Object... scopedValues) {
    return new ScopedValues(scopedValues);
  }

  /** Takes a snapshot of the calling thread's state. */
  S capture();

  /**
   * Makes a snapshot the calling thread's state. Unless {@link #call} is overridden, it is called
   * before a task with its submitter's snapshot, and after it with the one that the worker had.
   */
  default void install(S snapshot) {
    throw new UnsupportedOperationException(
        getClass().getName()
            + " does not implement install, which a propagator without call needs");
  }

  /**
   * Calls a task once, on this thread, with its submitter's snapshot in effect. It must return or
   * throw what the task does, and leave the thread's state as it was.
   */
  default <T extends @Nullable Object> T call(S snapshot, Callable<T> task) throws Exception {
    S own = capture();
    try {
      install(snapshot);
      return task.call();
    } finally {
      install(own);
    }
  }

  /** Returns a propagator that carries this one's state and, within that, another's. */
  default Propagator<?> and(Propagator<?> inner) {
    return new PropagatorPair<>(this, inner);
  }
}
