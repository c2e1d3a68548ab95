package dev.baton.internal;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;

/** How a task's exception reaches the code that waits for it. */
public final class Failures {
  private Failures() {}

  /** Returns what to throw: the failure itself, or a checked one wrapped. Throws an error. */
  public static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException exception
        ? exception
        : new CompletionException(failure);
  }

  /** Like {@link #unchecked}, for a task that was simply called where it might have been forked. */
  public static RuntimeException ofDirectCall(Exception failure) {
    if (failure instanceof InterruptedException) {
      Thread.currentThread().interrupt();
      return cancelled();
    }
    return unchecked(failure);
  }

  public static CancellationException cancelled() {
    return new CancellationException("The task group was cancelled");
  }

  /** Attaches a later failure to the first, or reports it if the first cannot carry it. */
  static void suppress(Throwable first, Throwable later, Host host) {
    if (later == first) {
      return;
    }
    first.addSuppressed(later);
    // Errors that the JVM makes ignore addSuppressed. A second one of the same kind is no news.
    if (first.getSuppressed().length == 0 && later.getClass() != first.getClass()) {
      host.report(later);
    }
  }
}
