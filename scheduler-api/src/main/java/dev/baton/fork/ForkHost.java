package dev.baton.fork;

import dev.baton.internal.Host;
import org.jspecify.annotations.Nullable;

/** A scheduler as task groups see it. Only slow paths come here. */
public interface ForkHost extends Host {
  /**
   * Queues a chore that the policy's limits do not apply to. After shutdown only the scheduler's
   * own contexts may; others get a {@link java.util.concurrent.RejectedExecutionException}.
   */
  void post(Runnable chore);

  /** Rejects a fork, as {@link #post} would. */
  void admitFork();

  /**
   * Returns what to run after each push onto a queue that no context owns, so that workers find the
   * task. That rejects it if the scheduler has terminated.
   */
  Runnable announcerOf(OutsideQueue tasks);

  /**
   * Lends the calling outside thread a free virtual processor, or returns null if it cannot have
   * one now. The caller ends with {@link ForkContext#leave()}.
   */
  @Nullable ForkContext admitGuest();
}
