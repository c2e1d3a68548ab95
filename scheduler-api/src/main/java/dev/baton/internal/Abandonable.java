package dev.baton.internal;

/** A queued chore of Baton's own making, which someone may be waiting for. */
public interface Abandonable extends Runnable {
  /** Settles the chore as cancelled, because {@code shutdownNow} took it off its queue. */
  void abandon();

  /**
   * Like {@link #abandon}, but returns whether the chore is a program's task, which {@code
   * shutdownNow} must return. If so, {@link #run} still runs its body.
   */
  default boolean handBack() {
    abandon();
    return false;
  }
}
