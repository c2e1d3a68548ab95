package dev.baton.waiting;

/** One timeout that spans several waits, on the clock of the context that made it. */
public final class Deadline {
  private final ExecutionContext context = ExecutionContext.current();
  private final long timeoutNanos;
  private final long start;

  public Deadline(long timeoutNanos) {
    this.timeoutNanos = Math.max(timeoutNanos, 0);
    this.start = timeoutNanos == Waits.FOREVER ? 0 : now();
  }

  /** Zero or less once the time has run out; {@link Waits#FOREVER} if there is no limit. */
  public long nanosLeft() {
    return timeoutNanos == Waits.FOREVER ? timeoutNanos : timeoutNanos - (now() - start);
  }

  private long now() {
    return context.home == null ? System.nanoTime() : context.home.timers().nanoTime();
  }
}
