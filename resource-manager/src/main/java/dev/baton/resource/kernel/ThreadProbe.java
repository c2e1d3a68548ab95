package dev.baton.resource.kernel;

import java.io.IOException;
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

  /** Made on first need. A race only loses one observation. */
  private volatile @Nullable SleepEstimate estimate;

  private ThreadProbe(Thread thread, @Nullable Path status) {
    this.thread = thread;
    this.status = status;
  }

  /** Returns a probe of the calling thread, for any thread to use. */
  public static ThreadProbe ofCurrentThread() {
    return new ThreadProbe(Thread.currentThread(), KernelFiles.LINUX ? findStatus() : null);
  }

  public CpuClock cpuClock() {
    return new CpuClock(thread, status);
  }

  /**
   * Returns {@link #AWAKE}, or a number that stays the same for as long as the thread stays asleep
   * in the kernel. Without /proc it is a {@link SleepEstimate}, which may take several calls.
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
    SleepEstimate own = estimate;
    if (own == null) {
      own = new SleepEstimate(new JvmView(thread));
      estimate = own;
    }
    return own.seemsAsleep(System.nanoTime());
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
