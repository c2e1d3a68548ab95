package dev.baton.internal;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The loop ranges on one context's stack. Only that context and the watcher use them. */
public final class HeldRanges {
  private final SlowPaths context;
  private volatile @Nullable HeldRange innermost;

  HeldRanges(SlowPaths context) {
    this.context = context;
  }

  /** Keeps a range under watch until {@link #release}. */
  public void hold(HeldRange range) {
    range.outer = innermost;
    // Before the request: the watcher disarms and then looks once more, so one sees the other.
    innermost = range;
    context.requestWatch();
  }

  /** Does nothing if the range was never held. */
  public void release(HeldRange range) {
    if (innermost == range) {
      innermost = range.outer;
    }
  }

  /** Call before waiting, since what is waited for may be a later iteration. */
  public void handBack() {
    for (HeldRange range = innermost; range != null; range = range.outer) {
      range.handBack();
    }
  }

  /** Watcher only. Returns whether any range needs further looks. */
  public boolean inspect(Predicate<Thread> seemsBlocked) {
    boolean pending = false;
    for (HeldRange range = innermost; range != null; range = range.outer) {
      pending |= range.inspect(seemsBlocked);
    }
    return pending;
  }
}
