package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import org.jspecify.annotations.Nullable;

/** Chores that one worker is given to run before it searches for any. */
public interface Assignment {
  /** Returns the next chore, or null. A worker may stop asking once it has had one. */
  @Nullable Runnable next();

  /** The group of the chore that was returned last; null for a default one. */
  default @Nullable GroupQueues group() {
    return null;
  }

  /** Called once, after the last chore. */
  default void ended() {}
}
