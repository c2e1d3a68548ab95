package dev.baton.internal;

/** A queued chore of Baton's own making, which someone may be waiting for. */
public interface Abandonable extends Runnable {
  /** Settles the chore as cancelled, because {@code shutdownNow} took it off its queue. */
  void abandon();
}
