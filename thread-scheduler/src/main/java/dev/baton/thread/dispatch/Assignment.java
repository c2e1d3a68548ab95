package dev.baton.thread.dispatch;

import org.jspecify.annotations.Nullable;

/** Chores that one worker is given to run before it searches for any. */
public interface Assignment {
  /** Returns the next chore, or null. A worker may stop asking once it has had one. */
  @Nullable Runnable next();

  /** Called once, after the last chore. */
  default void ended() {}
}
