package dev.baton.thread;

import dev.baton.resource.ThreadProbe;
import org.jspecify.annotations.Nullable;

/** What the watcher remembers of a context from one look to the next. */
final class Observation {
  /** Set by the context's thread before it first takes a seat. */
  @Nullable ThreadProbe probe;

  int progress;
  int blockedLooks;
  boolean hadRunNext;
  boolean countedLong;

  /** When the current chore was first seen. */
  long choreSince;

  /** Whether a thread is off its CPU by its own doing, and not merely preempted or throttled. */
  boolean isBlocked(Thread thread) {
    // The JVM calls a thread in a socket read, or waiting for a class initialiser, runnable.
    return thread.getState() != Thread.State.RUNNABLE || (probe != null && probe.isAsleep());
  }
}
