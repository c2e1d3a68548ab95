package dev.baton.thread.dispatch;

import static dev.baton.resource.kernel.ThreadProbe.AWAKE;

import dev.baton.resource.kernel.ThreadProbe;
import org.jspecify.annotations.Nullable;

/** What the watcher remembers of a context from one look to the next. */
public final class Observation {
  /** A context that began more chores than this since the last look is plainly not stuck. */
  private static final int BRISK_CHORES = 8;

  /** The longest that the kernel's word is trusted, once it has called a thread running. */
  private static final long TRUST_NANOS = 2_500_000;

  /** Rules out a brief wait for a monitor or a page. */
  private static final int LOOKS_TO_REVOKE = 3;

  /** Set by the context's thread before it first takes a seat. */
  @Nullable ThreadProbe probe;

  public boolean hadRunNext;

  /** Consecutive looks that found the thread blocked. */
  private int blockedLooks;

  /** The kernel's number for the sleep that it last reported. */
  private long sleep = AWAKE;

  private long sleepAtLastLook = AWAKE;

  private int progress;

  /** The blocking section that the last look found, or zero. */
  private int section;

  private boolean brisk;
  private long now;

  /** When the current chore was first seen, and for how long from then it is known to run. */
  private long choreSince;

  private long runningNanos;

  /** Begins a look, and returns whether the context has moved on since the last. */
  public boolean update(int progressNow, long time) {
    int chores = progressNow - progress;
    now = time;
    brisk = chores > BRISK_CHORES;
    if (chores != 0) {
      progress = progressNow;
      blockedLooks = 0;
      hadRunNext = false;
      section = 0;

      choreSince = time;
      runningNanos = 0;
    }
    return chores != 0;
  }

  /** How long the running chore is known to have had its seat. */
  public long choreNanos() {
    return now - choreSince;
  }

  /** Whether the last look found the task in the same blocking section. */
  public boolean staysInSection(HomeContext task) {
    int current = task.isBlocking() ? task.sectionCount() : 0;
    boolean same = current != 0 && current == section;
    section = current;
    return same;
  }

  /** Starts the count of looks afresh, as the last was not made or found the thread running. */
  public void forgetBlocked() {
    blockedLooks = 0;
  }

  /**
   * Counts a look that found the thread blocked, and returns whether it is so for certain.
   *
   * @param likely whether others of its scheduler have just blocked
   */
  public boolean confirmBlocked(Thread thread, boolean likely) {
    // To the kernel, each of the JVM's pauses is a sleep. The watcher cannot look twice within one,
    // but in a run of them it may always look just before the thread has been woken.
    boolean lasting = thread.getState() != Thread.State.RUNNABLE || sleep == sleepAtLastLook;
    sleepAtLastLook = sleep;
    return (++blockedLooks >= LOOKS_TO_REVOKE || likely) && lasting;
  }

  /** Whether a thread is off its CPU by its own doing, and not merely preempted or throttled. */
  public boolean isBlocked(Thread thread) {
    if (thread.getState() != Thread.State.RUNNABLE) {
      return true;
    }
    // The JVM calls a thread in a socket read, or waiting for a class initialiser, runnable. Asking
    // the kernel costs more than all the rest of a look.
    long age = now - choreSince;
    if (probe == null || brisk || age < runningNanos) {
      return false;
    }
    sleep = probe.currentSleep();
    if (sleep != AWAKE) {
      return true;
    }
    runningNanos = age + Math.min(age + 1, TRUST_NANOS);
    return false;
  }
}
