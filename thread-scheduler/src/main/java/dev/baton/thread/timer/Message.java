package dev.baton.thread.timer;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Propagation;
import java.lang.invoke.VarHandle;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** An entry of a {@link Loop}. */
final class Message extends Entry {
  private @Nullable Runnable body;
  private @Nullable Object token;
  private @Nullable Propagation<?> propagation;

  Message(
      long deadline, Runnable body, @Nullable Object token, @Nullable Propagation<?> propagation) {
    super(deadline);
    this.body = requireNonNull(body, "message");
    this.token = token;
    this.propagation = propagation;
  }

  /** Null once the message is no longer pending. */
  @Nullable Runnable body() {
    return body;
  }

  boolean matches(BiPredicate<? super Runnable, @Nullable Object> test) {
    Runnable seenBody = body;
    Object seenToken = token;
    // Pairs with release(), which follows the change of state: the test never sees a cleared token.
    VarHandle.acquireFence();
    return seenBody != null && isPending() && test.test(seenBody, seenToken);
  }

  /** Runs a message that the caller has taken. */
  void deliver() {
    Runnable task = requireNonNull(body);
    Propagation<?> state = propagation;
    release();
    if (state == null) {
      task.run();
    } else {
      state.run(task);
    }
  }

  @Override
  void release() {
    body = null;
    token = null;
    propagation = null;
  }
}
