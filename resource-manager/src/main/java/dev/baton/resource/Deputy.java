package dev.baton.resource;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread of the usual priority that does for lowered threads what they must not do themselves. It
 * starts with the first lowered worker, and ends soon after the last scheduler.
 */
final class Deputy implements Runnable {
  /**
   * Starts threads, which would inherit the priority. It takes no lock that a caller could hold.
   */
  static final Deputy STARTER = new Deputy("baton-deputy-starter");

  /**
   * Rebalances, since all schedulers would wait while the kernel kept a lowered thread off a CPU.
   */
  static final Deputy REBALANCER = new Deputy("baton-deputy-rebalancer");

  /** A scheduler's workers outlive it by a moment, in which they may still start threads. */
  private static final long LINGER_NANOS = 1_000_000_000;

  private static final AtomicInteger SCHEDULERS = new AtomicInteger();

  private final String name;
  private final Queue<Runnable> jobs = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Thread thread;

  private Deputy(String name) {
    this.name = name;
  }

  static void addSchedulers(int change) {
    if (SCHEDULERS.addAndGet(change) == 0) {
      LockSupport.unpark(STARTER.thread);
      LockSupport.unpark(REBALANCER.thread);
    }
  }

  /** Returns false if the system refuses the thread. The caller must not have been lowered. */
  synchronized boolean ensureStarted() {
    if (thread == null) {
      try {
        Thread started = new Thread(null, this, name, 0, /* inheritThreadLocals= */ false);
        started.setDaemon(true);
        started.setContextClassLoader(null);
        Priorities.startService(started);
        thread = started;
      } catch (OutOfMemoryError refusal) {
        return false;
      }
    }
    return true;
  }

  /** Has a job run soon. Returns false if it will not be, and the caller has to run it. */
  boolean runSoon(Runnable job) {
    Thread deputy = thread;
    if (deputy == null || deputy == Thread.currentThread()) {
      return false;
    }
    try {
      jobs.add(job);
    } catch (OutOfMemoryError noRoom) {
      return false;
    }
    // Pairs with run(), which clears the field and then empties the queue: no job is left in it.
    deputy = thread;
    LockSupport.unpark(deputy);
    return deputy != null || !jobs.remove(job);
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
  public void run() {
    Affinity.unpin();
    boolean ended = false;
    while (!ended) {
      if (SCHEDULERS.get() > 0) {
        LockSupport.park();
      } else {
        long start = System.nanoTime();
        LockSupport.parkNanos(LINGER_NANOS);
        ended = System.nanoTime() - start >= LINGER_NANOS && tryEnd();
      }
      Thread.interrupted();
      runJobs();
    }
  }

  private synchronized boolean tryEnd() {
    if (SCHEDULERS.get() == 0) {
      thread = null;
    }
    return thread == null;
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
