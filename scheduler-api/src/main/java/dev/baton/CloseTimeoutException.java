package dev.baton;

import java.util.List;

/**
 * A scheduler did not drain within its close timeout, and what remained was cancelled. The message
 * names the tasks that were still running.
 */
public final class CloseTimeoutException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  private final transient List<Runnable> unstarted;

  public CloseTimeoutException(String message, List<Runnable> unstarted) {
    super(message);
    this.unstarted = List.copyOf(unstarted);
  }

  /** The tasks that never started, as {@link Scheduler#shutdownNow()} returns them. */
  public List<Runnable> unstarted() {
    return unstarted;
  }
}
