package dev.baton.fork;

import dev.baton.internal.Handles;
import dev.baton.internal.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * How many of a scheduler's workers are searching for work; a request for a virtual processor
 * counts as one. Every push reads it, and wakes someone only if it is zero.
 */
public final class SearcherCount extends Padded {
  private static final AtomicIntegerFieldUpdater<SearcherCount> COUNT =
      AtomicIntegerFieldUpdater.newUpdater(SearcherCount.class, "count");

  private static final VarHandle UNORDERED_COUNT =
      Handles.field(MethodHandles.lookup(), "count", int.class);

  private volatile int count;

  public boolean isZero() {
    return count == 0;
  }

  /** For a push that the watcher covers: an ordered read would wait for the stores before it. */
  public boolean seemsZero() {
    return (int) UNORDERED_COUNT.getOpaque(this) == 0;
  }

  public void increment() {
    COUNT.incrementAndGet(this);
  }

  /** Adds a searcher unless there are already {@code limit}. */
  public boolean tryIncrement(int limit) {
    for (int seen = count; seen < limit; seen = count) {
      if (COUNT.compareAndSet(this, seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  /** Removes a searcher, and returns whether it was the last. */
  public boolean decrement() {
    return COUNT.decrementAndGet(this) == 0;
  }
}
