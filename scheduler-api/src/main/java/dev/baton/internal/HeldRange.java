package dev.baton.internal;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Loop iterations that a context has taken on. They are in no queue, so they must be handed back
 * when the context stops running: by the context itself if it knows, and otherwise by the watcher.
 */
public abstract class HeldRange extends Padded {
  /** The range of the loop that this one is nested in, on the same stack. */
  @Nullable HeldRange outer;

  /** Lets others run all that follows the current iteration. Called by the holder, from it. */
  protected abstract void handBack();

  /**
   * Called by the watcher at each look.
   *
   * @param seemsBlocked a cheap test of the holder's thread, which may err
   * @return whether the range needs further looks
   */
  protected abstract boolean inspect(Predicate<Thread> seemsBlocked);
}
