package dev.baton.resource;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread of the usual priority that does for lowered threads what they must not do themselves:
 * start a thread, which would inherit their priority, and rebalance, since all schedulers would
 * wait while the kernel kept one off the CPU. It starts with the first lowered worker, and ends
 * soon after the last scheduler.
 */
final class Deputy extends Thread {
  /** A scheduler's workers outlive it by a moment, in which they run its termination callbacks. */
  private static final long LINGER_NANOS = 1_000_000_000;

  private static final Queue<Runnable> JOBS = new ConcurrentLinkedQueue<>();
  private static final AtomicInteger SCHEDULERS = new AtomicInteger();
  private static volatile @Nullable Deputy instance;

  private Deputy() {
    super(null, null, "baton-deputy", 0, /* inheritThreadLocals= */ false);
    setDaemon(true);
    setContextClassLoader(null);
  }

  /** Returns false if the system refuses the thread. The caller must not have been lowered. */
  static synchronized boolean ensureStarted() {
    if (instance == null) {
      try {
        Deputy deputy = new Deputy();
        Priorities.startService(deputy);
        instance = deputy;
      } catch (OutOfMemoryError refusal) {
        return false;
      }
    }
    return true;
  }

  static void addSchedulers(int change) {
    if (SCHEDULERS.addAndGet(change) == 0) {
      LockSupport.unpark(instance);
    }
  }

  /** Has a job run soon. Returns false if it will not be, and the caller has to run it. */
  static boolean runSoon(Runnable job) {
    Deputy deputy = instance;
    if (deputy == null || deputy == currentThread()) {
      return false;
    }
    try {
      JOBS.add(job);
    } catch (OutOfMemoryError noRoom) {
      return false;
    }
    // Pairs with run(), which clears the field and then empties the queue: no job is left in it.
    deputy = instance;
    LockSupport.unpark(deputy);
    return deputy != null || !JOBS.remove(job);
  }

  /** Like {@link #runSoon}, but waits for the job and throws what it threw. */
  static boolean runAndWait(Runnable job) {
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

  private static synchronized boolean tryEnd() {
    if (SCHEDULERS.get() == 0) {
      instance = null;
    }
    return instance == null;
  }

  private static void runJobs() {
    for (Runnable job = JOBS.poll(); job != null; job = JOBS.poll()) {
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
