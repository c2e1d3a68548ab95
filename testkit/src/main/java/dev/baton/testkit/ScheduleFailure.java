package dev.baton.testkit;

import org.jspecify.annotations.Nullable;

/** A schedule that failed. The message says why, how to replay it, and what its last steps were. */
public final class ScheduleFailure extends AssertionError {
  private static final long serialVersionUID = 1;

  private final long seed;

  ScheduleFailure(String message, @Nullable Throwable cause, long seed) {
    super(message, cause);
    this.seed = seed;
  }

  public long seed() {
    return seed;
  }
}
