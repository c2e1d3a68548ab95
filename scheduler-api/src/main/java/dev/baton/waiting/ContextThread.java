package dev.baton.waiting;

import org.jspecify.annotations.Nullable;

/** A platform thread that is a context, so that finding its context takes no thread-local. */
public abstract class ContextThread extends Thread {
  @SuppressWarnings("NullAway.Init") // Set before the thread starts.
  ExecutionContext context;

  protected ContextThread(ThreadGroup group, String name, long stackBytes) {
    super(group, null, name, stackBytes, /* inheritThreadLocals= */ false);
  }

  @SuppressWarnings("NullAway") // Null only while the thread sleeps.
  protected final void setContext(@Nullable ExecutionContext context) {
    this.context = context;
  }
}
