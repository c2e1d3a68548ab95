package dev.baton.soak;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where any thread reports a broken promise, out of reach of the code under test. */
final class Verdict {
  /** Completes with the first. */
  static final CompletableFuture<AssertionError> BREACH = new CompletableFuture<>();

  private Verdict() {}

  static void require(boolean promise, String otherwise) {
    if (!promise) {
      throw breach(otherwise, null);
    }
  }

  static AssertionError breach(String what, @Nullable Throwable cause) {
    AssertionError breach = new AssertionError(what, cause);
    BREACH.complete(breach);
    return breach;
  }
}
