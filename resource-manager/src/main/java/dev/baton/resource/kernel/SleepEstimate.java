package dev.baton.resource.kernel;

import org.jspecify.annotations.Nullable;

/**
 * Judges whether a thread that Java calls runnable is asleep, where the kernel cannot be asked.
 *
 * <p>A CPU clock that stands still proves little: the thread may have been preempted, and Windows
 * moves the clock only every 15.6 ms. To take such a thread for blocked would let in another, which
 * preempts still more. So how long the clock must stand depends on the method that the thread is
 * in. A runtime without the clock goes by how long the thread is seen in the same native method.
 */
final class SleepEstimate {
  static final long NO_CLOCK = -1;

  /** For native code that may compute or wait: three ticks of the coarsest clock. */
  static final long NATIVE_PATIENCE_NANOS = 50_000_000;

  /** Java code sleeps unseen only while it waits for another thread to initialize a class. */
  static final long JAVA_PATIENCE_NANOS = 1_000_000_000;

  /** Reading a stack stops the thread, and on JDK 17 all others too. */
  static final long STACK_PERIOD_NANOS = 5_000_000;

  private static final long NEVER = Long.MAX_VALUE;

  /** What can be seen of the thread. */
  interface View {
    /** Its CPU time, or {@link #NO_CLOCK}. */
    long cpuNanos();

    /** False only if it is known to be in Java code or the JVM. Asking does not stop it. */
    boolean mayBeInNativeCode();

    /** The method that it is in; null if it has ended. */
    @Nullable StackTraceElement topFrame();
  }

  private final View view;

  private long cpuNanos = Long.MIN_VALUE;
  private @Nullable StackTraceElement frame;
  private long frameReadAt;

  /** Since when neither the clock nor the frame is known to have changed. */
  private long stillSince;

  SleepEstimate(View view) {
    this.view = view;
  }

  synchronized boolean seemsAsleep(long now) {
    long cpu = view.cpuNanos();
    if (cpu != cpuNanos) {
      cpuNanos = cpu;
      frame = null;
      stillSince = now;
      return false;
    }
    if (cpu != NO_CLOCK && !view.mayBeInNativeCode()) {
      return now - stillSince >= JAVA_PATIENCE_NANOS;
    }
    // A thread is called asleep only on a frame that has just been read.
    if (frame == null || now - frameReadAt >= STACK_PERIOD_NANOS || hasOutwaited(now)) {
      StackTraceElement top = view.topFrame();
      if (frame != null && !frame.equals(top)) {
        stillSince = now;
      }
      frame = top;
      frameReadAt = now;
    }
    return hasOutwaited(now);
  }

  private boolean hasOutwaited(long now) {
    return frame != null && now - stillSince >= patienceFor(frame);
  }

  private long patienceFor(StackTraceElement top) {
    String type = top.getClassName();
    // Compression is the commonest native code that computes for long, and it never waits.
    if (!top.isNativeMethod() || type.startsWith("java.util.zip.")) {
      return NEVER;
    }
    boolean network =
        type.startsWith("java.net.") || (type.startsWith("sun.nio.ch.") && !type.contains("File"));
    return network ? 0 : NATIVE_PATIENCE_NANOS;
  }
}
