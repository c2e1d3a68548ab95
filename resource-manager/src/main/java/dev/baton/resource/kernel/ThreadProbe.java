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
  public static final long AWAKE = -1;

  private final Thread thread;
  private final @Nullable Path status;
  private volatile long lastCpuNanos = -1;

  private ThreadProbe(Thread thread, @Nullable Path status) {
    this.thread = thread;
    this.status = status;
  }

  /** Returns a probe of the calling thread, for any thread to use. */
  public static ThreadProbe ofCurrentThread() {
    return new ThreadProbe(Thread.currentThread(), KernelFiles.LINUX ? findStatus() : null);
  }

  /**
   * Returns {@link #AWAKE}, or a number that stays the same for as long as the thread stays asleep
   * in the kernel. Without /proc, a thread is taken to sleep if it waits in Java, or is in native
   * code and has used no CPU time since the previous call.
   */
  public long currentSleep() {
    String text = status == null ? "" : KernelFiles.read(status);
    // With the line break, since the thread's name comes first and may hold any other character.
    String state = KernelFiles.field(text, "\nState:");
    if (state.isEmpty()) {
      return seemsAsleep() ? 0 : AWAKE;
    }
    return state.startsWith("S") || state.startsWith("D")
        ? Math.max(0, KernelFiles.number(KernelFiles.field(text, "\nvoluntary_ctxt_switches:")))
        : AWAKE;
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

  private static @Nullable Path findStatus() {
    try {
      Path proc = Path.of("/proc");
      return proc.resolve(Files.readSymbolicLink(proc.resolve("thread-self"))).resolve("status");
    } catch (IOException e) {
      return null;
    }
  }
}
