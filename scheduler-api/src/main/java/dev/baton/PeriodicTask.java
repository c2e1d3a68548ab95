package dev.baton;

import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * A task that {@link Scheduler#repeat} runs again and again. It never succeeds: it is cancelled, by
 * the program or by shutdown, or it fails under {@link Cadence.OnFailure#STOP}.
 */
public interface PeriodicTask extends ScheduledFuture<@Nullable Void> {
  /** How many runs have begun. */
  long runs();

  /** How many runs were left out for being late. */
  long missedRuns();
}
