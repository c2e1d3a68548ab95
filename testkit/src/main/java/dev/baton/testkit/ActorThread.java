package dev.baton.testkit;

import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs one actor after another. Simulations share a pool, since a thread costs more than a short
 * schedule.
 */
final class ActorThread extends Thread {
  private static final long LINGER_NANOS = 1_000_000_000;

  /** Guarded by itself. The last one used is first, so that the rest can end. */
  private static final Deque<ActorThread> POOL = new ArrayDeque<>();

  /** Null while it has none. */
  volatile @Nullable Actor actor;

  private ActorThread() {
    super(
        null,
        null,
        "baton-test",
        SchedulerPolicy.defaults().contextStackSize(),
        /* inheritThreadLocals= */ false);
    setDaemon(true);
  }

  static ActorThread borrow(@Nullable ClassLoader loader) {
    ActorThread thread;
    synchronized (POOL) {
      thread = POOL.poll();
    }
    if (thread == null) {
      thread = new ActorThread();
      thread.start();
    }
    thread.setContextClassLoader(loader);
    return thread;
  }

  void giveBack() {
    setContextClassLoader(null);
    synchronized (POOL) {
      POOL.push(this);
    }
  }

  /** The actor that the calling thread runs, if any. */
  static @Nullable Actor currentActor() {
    return Thread.currentThread() instanceof ActorThread thread ? thread.actor : null;
  }

  @Override
  public void run() {
    while (runNextActor()) {}
  }

  /** Returns false once the thread has left the pool unused. */
  private boolean runNextActor() {
    long since = System.nanoTime();
    while (true) {
      Thread.interrupted(); // It was meant for the last actor.
      Actor next = actor;
      if (next != null) {
        next.simulation.run(next);
        return true;
      }
      if (System.nanoTime() - since >= LINGER_NANOS) {
        synchronized (POOL) {
          return !POOL.removeLastOccurrence(this);
        }
      }
      LockSupport.parkNanos(LINGER_NANOS);
    }
  }

  /**
   * A paused actor must not wake at a moment of the system's choosing, so the simulation keeps its
   * flag.
   */
  @Override
  public void interrupt() {
    Actor own = actor;
    if (own == null || currentThread() == this) {
      super.interrupt();
    } else {
      own.simulation.interrupt(own);
    }
  }

  /** For an actor that is running, or blocked outside Baton. */
  void interruptNow() {
    super.interrupt();
  }

  @Override
  public boolean isInterrupted() {
    Actor own = actor;
    return super.isInterrupted() || (own != null && own.interrupted);
  }

  @SuppressWarnings("deprecation") // Thread.threadId() is newer than Java 17.
  static long idOf(Thread thread) {
    return thread.getId();
  }
}
