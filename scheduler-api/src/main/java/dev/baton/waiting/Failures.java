package dev.baton.waiting;

import dev.baton.DeadlineExceededException;
import dev.baton.internal.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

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
  public static RuntimeException ofDirectCall(Throwable failure) {
    if (!(failure instanceof InterruptedException interrupt)) {
      return unchecked(failure);
    }
    if (clearedFlag(interrupt)) {
      Thread.currentThread().interrupt();
    }
    return cancelledBy(interrupt);
  }

  /**
   * Whether a wait of the JDK's or Baton's threw this, and so cleared its thread's flag. One that
   * the program made itself must not interrupt a waiter just because it ran on that one's stack.
   */
  public static boolean clearedFlag(InterruptedException interrupt) {
    StackTraceElement[] stack = interrupt.getStackTrace();
    return stack.length == 0
        || "java.base".equals(stack[0].getModuleName())
        || stack[0].getClassName().equals(Waits.class.getName());
  }

  /** Returns the interrupt that ended a task, or that cancelled a group which the task awaited. */
  public static @Nullable InterruptedException interruptIn(Throwable failure) {
    Throwable root = failure instanceof CancellationException ? failure.getCause() : failure;
    return root instanceof InterruptedException interrupt ? interrupt : null;
  }

  public static CancellationException cancelledBy(@Nullable Throwable cause) {
    CancellationException cancelled = cancelled();
    if (cause != null) {
      cancelled.initCause(cause);
    }
    return cancelled;
  }

  public static IllegalStateException closed() {
    return new IllegalStateException("The task group is closed");
  }

  /** What to throw in the running task, which is cancelled. */
  public static CancellationException cancelled() {
    return cancelledIn(ExecutionContext.current().cursor.scope);
  }

  /** What to throw for a scope that is cancelled, which tells whether a deadline did that. */
  public static CancellationException cancelledIn(@Nullable Scope scope) {
    return scope != null && scope.nanosLeft() == 0
        ? new DeadlineExceededException()
        : new CancellationException("The task group was cancelled");
  }

  /** Attaches a later failure to the first, or reports it if the first cannot carry it. */
  public static void suppress(Throwable first, Throwable later, Host host) {
    if (later == first) {
      return;
    }
    first.addSuppressed(later);
    // Errors that the JVM makes ignore addSuppressed. A second one of the same kind is no news.
    if (first.getSuppressed().length == 0 && later.getClass() != first.getClass()) {
      host.report(later);
    }
  }

  /**
   * Returns the real failures that were attached to a cancellation or an interrupt while it unwound
   * a task: those of groups and other resources that were closed on the way.
   */
  public static List<Throwable> carriedBy(Throwable stop) {
    List<Throwable> carried = new ArrayList<>();
    if (stop.getCause() instanceof InterruptedException interrupt) {
      collectSuppressed(interrupt, carried);
    }
    collectSuppressed(stop, carried);
    return carried;
  }

  private static void collectSuppressed(Throwable stop, List<Throwable> carried) {
    for (Throwable suppressed : stop.getSuppressed()) {
      Throwable failure = suppressed instanceof NotAwaited ? suppressed.getCause() : suppressed;
      if (failure != null
          && !(failure instanceof CancellationException
              || failure instanceof InterruptedException)) {
        carried.add(failure);
      }
    }
  }

  /** What closing a group throws if its tasks were not awaited. */
  public static final class NotAwaited extends IllegalStateException {
    private static final long serialVersionUID = 1;

    public NotAwaited(@Nullable Throwable firstFailure) {
      super("The task group was closed without await, so its tasks were cancelled", firstFailure);
    }
  }
}
