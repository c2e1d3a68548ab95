package dev.baton.internal;

/** A platform thread that is a context, so that finding its context takes no thread-local. */
public abstract class ContextThread extends Thread {
  @SuppressWarnings("NullAway.Init") // Set before the thread starts.
  ExecutionContext context;

  protected ContextThread(String name, long stackBytes) {
    super(null, null, name, stackBytes, /* inheritThreadLocals= */ false);
  }

  protected final void setContext(ExecutionContext context) {
    this.context = context;
  }
}
