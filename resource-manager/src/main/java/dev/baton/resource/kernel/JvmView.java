package dev.baton.resource.kernel;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import org.jspecify.annotations.Nullable;

/** What the JVM can tell of a platform thread, on any system. */
record JvmView(Thread thread) implements SleepEstimate.View {
  @Override
  @SuppressWarnings("deprecation") // Thread.threadId() is newer than Java 17.
  public long cpuNanos() {
    if (!Modules.MANAGEMENT) {
      return SleepEstimate.NO_CLOCK;
    }
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    // It also answers -1 if the program has switched the clock off.
    return threads.isThreadCpuTimeSupported()
        ? threads.getThreadCpuTime(thread.getId())
        : SleepEstimate.NO_CLOCK;
  }

  @Override
  @SuppressWarnings("deprecation") // As above.
  public boolean mayBeInNativeCode() {
    if (!Modules.MANAGEMENT) {
      return true;
    }
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
    return info != null && info.isInNative();
  }

  @Override
  public @Nullable StackTraceElement topFrame() {
    StackTraceElement[] stack = thread.getStackTrace();
    return stack.length == 0 ? null : stack[0];
  }
}
