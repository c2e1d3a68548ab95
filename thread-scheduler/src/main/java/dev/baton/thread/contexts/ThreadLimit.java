package dev.baton.thread.contexts;

import dev.baton.resource.Budget;
import dev.baton.resource.ResourceManager;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** How many worker threads all of a process's schedulers may have together. */
public final class ThreadLimit {
  private static final int MOST = 2_048;

  /** A blocked thread touches about 128 KB; allow them a quarter of the container's memory. */
  private static final long MEMORY_PER_THREAD = 4 * (128 << 10);

  private static @Nullable ThreadLimit process;

  private final int limit;
  private final AtomicInteger threads = new AtomicInteger();
  private volatile boolean wanted;

  public ThreadLimit(int limit) {
    this.limit = limit;
  }

  public static synchronized ThreadLimit ofProcess() {
    if (process == null) {
      Budget budget = ResourceManager.shared().budget();
      process = new ThreadLimit(within(budget.memoryLimit(), budget.pidLimit()));
    }
    return process;
  }

  /** Leaves half of a pid limit to the JVM's own threads and to child processes. */
  public static int within(OptionalLong memoryBytes, OptionalLong pids) {
    long byMemory = memoryBytes.orElse(Long.MAX_VALUE) / MEMORY_PER_THREAD;
    long byPids = pids.orElse(Long.MAX_VALUE) / 2;
    return (int) Math.max(1, Math.min(MOST, Math.min(byMemory, byPids)));
  }

  public int limit() {
    return limit;
  }

  public boolean tryReserve(boolean force) {
    if (threads.incrementAndGet() <= limit || force) {
      return true;
    }
    threads.decrementAndGet();
    wanted = true;
    return false;
  }

  /** Whether a thread has been refused since one last ended. */
  public boolean isWanted() {
    return wanted;
  }

  public void release() {
    wanted = false;
    threads.decrementAndGet();
  }
}
