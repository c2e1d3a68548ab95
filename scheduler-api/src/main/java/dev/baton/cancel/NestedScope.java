package dev.baton.cancel;

import dev.baton.internal.Host;
import dev.baton.waiting.Scope;
import dev.baton.waiting.Waiter;
import org.jspecify.annotations.Nullable;

/** A scope that is cancelled along with those around it. It gets a node only once it needs one. */
public interface NestedScope extends Scope {
  @Nullable NestedScope parent();

  @Nullable CancellationNode nodeIfAny();

  /** Returns the node, making it if there is none. */
  CancellationNode node();

  @Override
  default boolean isCancelledOn(@Nullable Host host) {
    return CancellationTree.isCancelled(this, host);
  }

  @Override
  default void watch(Waiter waiter) {
    CancellationTree.watch(this, waiter);
  }

  @Override
  default void unwatch(Waiter waiter) {
    node().waiters.remove(waiter);
  }

  @Override
  default long nanosLeft() {
    return CancellationTree.nanosLeft(this);
  }
}
