package dev.baton.internal;

import org.jspecify.annotations.Nullable;

/** What each kind of {@link ExecutionContext} provides: everything that needs its scheduler. */
public abstract class SlowPaths extends Padded {
  /** Makes the work-stealing queue visible to thieves, before a push. */
  protected abstract void listQueue();

  /** Wakes a searcher for a chore just pushed. */
  protected abstract void signalWork();

  /** Steals a chore of the group or its descendants from another context. */
  protected abstract @Nullable StealableChore<?> stealWithin(ForkGroup group);

  /**
   * Gives back a recalled virtual processor or replaces a revoked one, waiting if need be.
   *
   * @return whether the context now holds one free of any claim
   */
  protected abstract boolean repay();

  /** Gets ready for a wait, and returns how long that should spin before it sleeps. */
  protected abstract long spinNanos();

  /** Passes the virtual processor on and sleeps, if the waiter commits, until it is resumed. */
  protected abstract void suspend(Waiter waiter, long timeoutNanos);

  /** Makes the suspended context runnable. Called by any thread, once for each suspension. */
  protected abstract void resume();

  /** Passes the virtual processor on, for a blocking section. */
  protected abstract void stepAside();

  /** Lets other ready work run first. */
  public abstract void yieldNow();

  /** Ends a guest's stay. */
  protected abstract void leave();

  /** Makes sure that the watcher is looking. */
  protected void requestWatch() {}

  /** The CPU of the virtual processor that the context holds; -1 without one. */
  public int cpu() {
    return -1;
  }

  /** The NUMA node that the context runs on; -1 if unknown. */
  public int node() {
    return -1;
  }
}
