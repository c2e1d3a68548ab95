package dev.baton.resource;

import dev.baton.resource.threads.KernelInheritance;

/**
 * Gives workers a low priority in Linux's scheduler, and keeps that from spreading. Without a
 * privilege a thread can never raise its priority again, and every thread that it starts inherits
 * it. So a worker is lowered once and for life, and has a deputy start threads for it.
 */
final class Priorities {
  /** Five steps of nice leave a thread about a third of the CPU time of one without them. */
  private static final int NICE_PER_LEVEL = 5;

  /** How low the process's threads are to begin with. Published by {@link #anyLowered}. */
  private static int usualNiceness;

  private static volatile boolean anyLowered;

  private Priorities() {}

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
    try {
      return anyLowered && SystemCalls.niceness() > usualNiceness;
    } catch (OutOfMemoryError noRoom) {
      return false; // The caller does its job itself, which is better than leaving it undone.
    }
  }

  private static void runUnlowered(Runnable job) {
    if (!isCallerLowered() || !Deputy.STARTER.runAndWait(job)) {
      job.run();
    }
  }

  /** Returns false if there is no deputy, without which no thread may be lowered. */
  private static synchronized boolean prepare() {
    if (!anyLowered) {
      usualNiceness = SystemCalls.niceness();
      KernelInheritance.avoidPriorityWith(Priorities::runUnlowered);
      anyLowered = true;
    }
    return !isCallerLowered()
        && Deputy.STARTER.ensureStarted()
        && Deputy.REBALANCER.ensureStarted();
  }
}
