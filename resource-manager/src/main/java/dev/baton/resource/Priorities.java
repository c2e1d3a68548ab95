package dev.baton.resource;

/**
 * Gives workers a low priority in Linux's scheduler, and keeps that from spreading. Without a
 * privilege a thread can never raise its priority again, and every thread that it starts inherits
 * it. So a worker is lowered once and for life, and has a deputy start threads for it.
 */
public final class Priorities {
  /** Five steps of nice leave a thread about a third of the CPU time of one without them. */
  private static final int NICE_PER_LEVEL = 5;

  /** How low the process's threads are to begin with. Published by {@link #anyLowered}. */
  private static int usualNiceness;

  private static volatile boolean anyLowered;

  private Priorities() {}

  /**
   * Starts a thread, which has the process's priority in the kernel even if the caller has been
   * lowered.
   */
  public static void start(Thread thread) {
    if (anyLowered) {
      runUnlowered(thread::start);
    } else {
      thread.start(); // A lambda would slow a cold start.
    }
  }

  /** Runs a brief job that starts threads, on another thread if the caller has been lowered. */
  public static void runUnlowered(Runnable job) {
    if (!isCallerLowered() || !Deputy.STARTER.runAndWait(job)) {
      job.run();
    }
  }

  /** Like {@link #start}, for a thread that serves all schedulers: resets Java's priority too. */
  @SuppressWarnings("ThreadPriorityCheck") // It would have its creator's.
  public static void startService(Thread thread) {
    thread.setPriority(Thread.NORM_PRIORITY);
    start(thread);
  }

  /** Whether workers of this priority can be lowered. Loads JNA if they should be. */
  static boolean canLowerTo(int priority) {
    return priority < Thread.NORM_PRIORITY
        && NativeAccess.isSilent()
        && NativeAccess.obstacle() == null
        && (priority == Thread.MIN_PRIORITY ? GuardedCall.SET_SCHEDULER : GuardedCall.SET_PRIORITY)
            .isSafe();
  }

  /** Lowers the calling thread, a new worker, unless the system refuses. */
  static void lowerTo(int priority) {
    if (!prepare()) {
      return;
    }
    if (priority == Thread.MIN_PRIORITY) {
      SystemCalls.enterIdleClass();
    } else {
      SystemCalls.setNice(usualNiceness + NICE_PER_LEVEL * (Thread.NORM_PRIORITY - priority));
    }
  }

  /** Asks the kernel, since the caller may be a virtual thread, or have inherited its priority. */
  static boolean isCallerLowered() {
    return anyLowered && SystemCalls.niceness() > usualNiceness;
  }

  /** Returns false if there is no deputy, without which no thread may be lowered. */
  private static synchronized boolean prepare() {
    if (!anyLowered) {
      usualNiceness = SystemCalls.niceness();
      anyLowered = true;
    }
    return !isCallerLowered()
        && Deputy.STARTER.ensureStarted()
        && Deputy.REBALANCER.ensureStarted();
  }
}
