package dev.baton.resource.kernel;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Asks the operating system whether a platform thread sleeps. Java calls a thread runnable while it
 * waits in a socket read.
 */
public final class ThreadProbe {
  private final Thread thread;
  private final @Nullable Path statistics;
  private volatile long lastCpuNanos = -1;

  private ThreadProbe(Thread thread, @Nullable Path statistics) {
    this.thread = thread;
    this.statistics = statistics;
  }

  /** Returns a probe of the calling thread, for any thread to use. */
  public static ThreadProbe ofCurrentThread() {
    return new ThreadProbe(Thread.currentThread(), KernelFiles.LINUX ? findStatistics() : null);
  }

  /**
   * Whether the thread sleeps in the kernel. Without /proc: whether it waits in Java, or is in
   * native code and has used no CPU time since the previous call.
   */
  public boolean isAsleep() {
    String line = statistics == null ? "" : KernelFiles.read(statistics);
    // The state follows the name, which is in parentheses and may contain some.
    int state = line.lastIndexOf(')') + 2;
    if (state < 2) {
      return seemsAsleep();
    }
    return line.startsWith("S", state) || line.startsWith("D", state);
  }

  private boolean seemsAsleep() {
    Thread.State state = thread.getState();
    if (state != Thread.State.RUNNABLE) {
      return state != Thread.State.TERMINATED;
    }
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    ThreadInfo info = threads.getThreadInfo(thread.getId());
    long before = lastCpuNanos;
    long now = threads.isThreadCpuTimeSupported() ? threads.getThreadCpuTime(thread.getId()) : -1;
    lastCpuNanos = now;
    return info != null && info.isInNative() && now == before;
  }

  private static @Nullable Path findStatistics() {
    try {
      Path proc = Path.of("/proc");
      return proc.resolve(Files.readSymbolicLink(proc.resolve("thread-self"))).resolve("stat");
    } catch (IOException e) {
      return null;
    }
  }
}
