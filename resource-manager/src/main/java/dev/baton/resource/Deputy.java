package dev.baton.resource;

import dev.baton.resource.threads.ServiceThread;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread of the usual priority that does for lowered threads what they must not do themselves. It
 * starts with the first lowered worker, and ends soon after the last scheduler.
 */
final class Deputy extends ServiceThread {
  /**
   * Starts threads, which would inherit the priority. It takes no lock that a caller could hold.
   */
  static final Deputy STARTER = new Deputy("baton-deputy-starter");

  /**
   * Rebalances, since all schedulers would wait while the kernel kept a lowered thread off a CPU.
   */
  static final Deputy REBALANCER = new Deputy("baton-deputy-rebalancer");

  private static final AtomicInteger SCHEDULERS = new AtomicInteger();

  private final Queue<Runnable> jobs = new ConcurrentLinkedQueue<>();

  private Deputy(String name) {
    super(name);
  }

  static void addSchedulers(int change) {
    if (SCHEDULERS.addAndGet(change) == 0) {
      STARTER.unpark();
      REBALANCER.unpark();
    }
  }

  /** Returns false if the system refuses the thread. The caller must not have been lowered. */
  boolean ensureStarted() {
    try {
      ensureRunning();
      return true;
    } catch (OutOfMemoryError refusal) {
      return false;
    }
  }

  /** Has a job run soon. Returns false if it will not be, and the caller has to run it. */
  boolean runSoon(Runnable job) {
    if (!isRunning() || thread() == Thread.currentThread()) {
      return false;
    }
    try {
      jobs.add(job);
    } catch (OutOfMemoryError noRoom) {
      return false;
    }
    unpark();
    return isRunning() || !jobs.remove(job);
  }

  /** Like {@link #runSoon}, but waits for the job and throws what it threw. */
  boolean runAndWait(Runnable job) {
    Awaited awaited = new Awaited(job);
    if (!runSoon(awaited)) {
      return false;
    }
    // A virtual thread must not unmount here, and a lowered thread's spinning delays nobody.
    while (!awaited.done) {
      Thread.onSpinWait();
    }
    if (awaited.failure instanceof Error error) {
      throw error;
    } else if (awaited.failure instanceof RuntimeException exception) {
      throw exception;
    }
    return true;
  }

  @Override
  protected boolean isNeeded() {
    return SCHEDULERS.get() > 0 || !jobs.isEmpty();
  }

  @Override
  protected boolean serve() {
    runJobs();
    if (SCHEDULERS.get() == 0) {
      return false;
    }
    LockSupport.park(this);
    return true;
  }

  private void runJobs() {
    for (Runnable job = jobs.poll(); job != null; job = jobs.poll()) {
      try {
        job.run();
      } catch (OutOfMemoryError noRoom) {
        // The monitor takes up a rebalancing that failed.
      } catch (RuntimeException | Error failure) {
        Notices.report(failure);
      }
    }
  }

  private static final class Awaited implements Runnable {
    private final Runnable job;
    @Nullable Throwable failure; // Published by done.
    volatile boolean done;

    Awaited(Runnable job) {
      this.job = job;
    }

    @Override
    public void run() {
      try {
        job.run();
      } catch (RuntimeException | Error thrown) {
        failure = thrown;
      } finally {
        done = true;
      }
    }
  }
}
