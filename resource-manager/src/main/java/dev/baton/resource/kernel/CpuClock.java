package dev.baton.resource.kernel;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The CPU time of a platform thread, for any thread to read.
 *
 * <p>The JVM's clock is exact and quick, but loading it would double a short program's time. Until
 * someone has asked for it, the same count comes from /proc, which is slower, and for a running
 * thread up to a tick of the kernel late.
 */
public final class CpuClock {
  public static final long UNKNOWN = -1;

  private static volatile @Nullable ThreadMXBean exact;

  private final Thread thread;

  /** The thread's status in /proc, if there is one. */
  private final @Nullable Path status;

  CpuClock(Thread thread, @Nullable Path status) {
    this.thread = thread;
    this.status = status;
  }

  /** Loads the JVM's clock, if it has one. */
  @SuppressWarnings("deprecation") // Thread.threadId() is newer than Java 17.
  public static void makeExact() {
    if (exact == null && Modules.MANAGEMENT) {
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      if (threads.isThreadCpuTimeSupported()) {
        threads.getThreadCpuTime(Thread.currentThread().getId()); // Links it here, off any worker.
        exact = threads;
      }
    }
  }

  public static boolean isExact() {
    return exact != null;
  }

  /** Returns the nanoseconds since the thread started, or {@link #UNKNOWN}. */
  @SuppressWarnings("deprecation")
  public long read() {
    ThreadMXBean threads = exact;
    if (threads != null) {
      return threads.getThreadCpuTime(thread.getId()); // Also -1 if the program has turned it off.
    }
    long nanos =
        status == null
            ? UNKNOWN
            : KernelFiles.number(KernelFiles.read(status.resolveSibling("schedstat")));
    return nanos > 0 ? nanos : UNKNOWN; // A kernel that keeps no such count writes zero.
  }
}
