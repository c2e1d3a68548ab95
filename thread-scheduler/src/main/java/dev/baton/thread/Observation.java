package dev.baton.thread;

import dev.baton.resource.kernel.ThreadProbe;
import org.jspecify.annotations.Nullable;

/** What the watcher remembers of a context from one look to the next. */
final class Observation {
  /** A context that began more chores than this since the last look is plainly not stuck. */
  private static final int BRISK_CHORES = 8;

  /** The longest that the kernel's word is trusted, once it has called a thread running. */
  private static final long TRUST_NANOS = 2_500_000;

  /** Set by the context's thread before it first takes a seat. */
  @Nullable ThreadProbe probe;

  int blockedLooks;
  boolean hadRunNext;

  private int progress;
  private boolean brisk;
  private boolean countedLong;
  private long now;

  /** When the current chore was first seen, and for how long from then it is known to run. */
  private long choreSince;

  private long runningNanos;

  /** Begins a look, and returns whether the context has moved on since the last. */
  boolean update(int progressNow, long time) {
    int chores = progressNow - progress;
    now = time;
    brisk = chores > BRISK_CHORES;
    if (chores != 0) {
      progress = progressNow;
      blockedLooks = 0;
      hadRunNext = false;
      countedLong = false;
      choreSince = time;
      runningNanos = 0;
    }
    return chores != 0;
  }

  /** True once for each chore that has lasted this long. */
  boolean hasJustOutlasted(long nanos) {
    boolean first = !countedLong && now - choreSince >= nanos;
    countedLong |= first;
    return first;
  }

  /** Whether a thread is off its CPU by its own doing, and not merely preempted or throttled. */
  boolean isBlocked(Thread thread) {
    if (thread.getState() != Thread.State.RUNNABLE) {
      return true;
    }
    // The JVM calls a thread in a socket read, or waiting for a class initialiser, runnable. Asking
    // the kernel costs more than all the rest of a look.
    long age = now - choreSince;
    if (probe == null || brisk || age < runningNanos) {
      return false;
    }
    if (probe.isAsleep()) {
      return true;
    }
    runningNanos = age + Math.min(age + 1, TRUST_NANOS);
    return false;
  }
}
