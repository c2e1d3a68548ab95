package dev.baton.resource.threads;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One of Baton's own threads, which starts when it is needed, lingers once it is not, and then
 * ends.
 *
 * <p>Whoever brings a need about does so and then calls {@link #ensureRunning}; the thread clears
 * its flag and then asks {@link #isNeeded}. One sees the other, so no need is left without a
 * thread.
 */
public abstract class ServiceThread implements Runnable {
  /** For programs that make one short-lived scheduler after another. */
  protected static final long USUAL_LINGER_NANOS = 1_000_000_000;

  /** Each failed allocation costs the whole program a full collection. */
  private static final long FAILURE_PAUSE_NANOS = 10_000_000;

  private final String name;
  private final ThreadOrigin origin;
  private final boolean daemon;
  private final long lingerNanos;

  private volatile boolean running;
  private volatile @Nullable Thread thread;

  protected ServiceThread(String name) {
    this(name, ThreadOrigin.SHARED, /* daemon= */ true, USUAL_LINGER_NANOS);
  }

  protected ServiceThread(String name, ThreadOrigin origin, boolean daemon, long lingerNanos) {
    this.name = name;
    this.origin = origin;
    this.daemon = daemon;
    this.lingerNanos = lingerNanos;
  }

  protected abstract boolean isNeeded();

  /**
   * Does one round of work and sleeps. Returns false, without sleeping, to have the thread linger.
   */
  protected abstract boolean serve();

  /**
   * Starts the thread unless it is running.
   *
   * @throws OutOfMemoryError if the system refuses it
   */
  public final void ensureRunning() {
    if (!running) {
      synchronized (this) {
        if (!running) {
          launch();
          running = true;
        }
      }
    }
  }

  /** Has {@link #run} called on a new thread, which inherits nothing from the caller. */
  protected void launch() {
    Thread started = origin.newThread(name, 0, this);
    started.setDaemon(daemon);
    KernelInheritance.start(started);
  }

  public final boolean isRunning() {
    return running;
  }

  /** The thread, from before its first round, so that whoever finds none has no sleep to end. */
  public final @Nullable Thread thread() {
    return thread;
  }

  public final void unpark() {
    LockSupport.unpark(thread);
  }

  @Override
  public final void run() {
    thread = Thread.currentThread();
    boolean ended = false;
    boolean prepared = false;
    while (!ended) {
      try {
        if (!prepared) {
          prepared = true;
          KernelInheritance.shedBinding();
        }
        Thread.interrupted(); // An interrupt would make every park return at once.
        ended = !serve() && lingered() && tryStop();
      } catch (Throwable failure) {
        recover(failure); // Schedulers depend on this thread, so it outlives anything.
      }
    }
    ended();
  }

  /** The last thing that a thread does. Its successor may be running already. */
  protected void ended() {}

  private boolean lingered() {
    long start = System.nanoTime();
    LockSupport.parkNanos(this, lingerNanos);
    return System.nanoTime() - start >= lingerNanos;
  }

  /** Returns whether the caller is to stop serving. */
  protected final synchronized boolean tryStop() {
    running = false;
    boolean needed = true;
    try {
      needed = isNeeded();
    } finally {
      running = needed;
    }
    if (!needed) {
      thread = null;
    }
    return !needed;
  }

  protected void recover(Throwable failure) {
    report(failure);
    LockSupport.parkNanos(this, FAILURE_PAUSE_NANOS);
  }

  protected static void report(Throwable failure) {
    Thread current = Thread.currentThread();
    try {
      current.getUncaughtExceptionHandler().uncaughtException(current, failure);
    } catch (Throwable ignored) {
      // There is nobody left to tell.
    }
  }
}
