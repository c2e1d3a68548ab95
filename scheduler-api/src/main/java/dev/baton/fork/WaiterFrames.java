package dev.baton.fork;

import java.util.Arrays;

/**
 * Continues the stack trace of a stolen task's exception with that of its waiter. The exception
 * stays the same object, and its suppressed ones stay the other tasks' failures.
 */
final class WaiterFrames {
  /** The JVM's own limit. It also bounds the trace of an exception that is thrown many times. */
  private static final int MOST_FRAMES = 1_024;

  private WaiterFrames() {}

  /** Adds the caller's frames to an exception that will reach it unwrapped. */
  static void addTo(Throwable failure) {
    // A checked one gets them from its wrapper. For the JVM's errors there may be no room.
    if (!(failure instanceof RuntimeException || failure instanceof Error)
        || failure instanceof VirtualMachineError) {
      return;
    }
    try {
      StackTraceElement[] own = failure.getStackTrace();
      if (own.length == 0 || own.length >= MOST_FRAMES) {
        return; // One without a trace is meant to be cheap.
      }
      StackTraceElement[] waiters = new Throwable().getStackTrace();
      StackTraceElement[] all =
          Arrays.copyOf(own, Math.min(MOST_FRAMES, own.length + waiters.length));
      System.arraycopy(waiters, 0, all, own.length, all.length - own.length);
      // In the place of this method's frame.
      all[own.length] =
          new StackTraceElement("dev.baton.TaskGroup", "<awaited on another thread>", null, -1);
      failure.setStackTrace(all);
    } catch (OutOfMemoryError | StackOverflowError noRoom) {
      // The failure matters more than its trace.
    }
  }
}
