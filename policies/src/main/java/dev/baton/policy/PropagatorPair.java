package dev.baton.policy;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Two propagators as one. */
record PropagatorPair<A extends @Nullable Object, B extends @Nullable Object>(
    Propagator<A> outer, Propagator<B> inner)
    implements Propagator<PropagatorPair.Snapshots<A, B>> {
  record Snapshots<A extends @Nullable Object, B extends @Nullable Object>(A outer, B inner) {}

  PropagatorPair {
    requireNonNull(inner, "inner");
  }

  @Override
  public Snapshots<A, B> capture() {
    return new Snapshots<>(outer.capture(), inner.capture());
  }

  @Override
  public <T extends @Nullable Object> T call(Snapshots<A, B> snapshots, Callable<T> task)
      throws Exception {
    return outer.call(snapshots.outer, () -> inner.call(snapshots.inner, task));
  }
}
