package dev.baton.internal;

import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A submitter's thread-bound state, on its way to the thread that runs the task. */
public final class Propagation<S extends @Nullable Object> {
  private final Propagator<S> propagator;
  private final S snapshot;

  private Propagation(Propagator<S> propagator) {
    this.propagator = propagator;
    this.snapshot = propagator.capture();
  }

  public static <S extends @Nullable Object> Propagation<S> capture(Propagator<S> propagator) {
    return new Propagation<>(propagator);
  }

  /** Wraps a body so that it runs with the calling thread's state, if a policy asks for that. */
  public static <T extends @Nullable Object> Callable<T> around(
      SchedulerPolicy policy, Callable<T> body) {
    Propagator<?> propagator = policy.propagator().orElse(null);
    return propagator == null ? body : capture(propagator).around(body);
  }

  public void run(Runnable task) {
    try {
      propagator.call(snapshot, Executors.callable(task));
    } catch (Exception failure) {
      throw Propagation.<RuntimeException>rethrow(failure);
    }
  }

  /** A task's exception must reach the handler as it is, even a checked one, as Kotlin throws. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <X extends Exception> X rethrow(Exception failure) throws X {
    throw (X) failure;
  }

  /** Returns a body that runs with the captured state, and then restores its thread's own. */
  public <T extends @Nullable Object> Callable<T> around(Callable<T> body) {
    return () -> propagator.call(snapshot, body);
  }
}
