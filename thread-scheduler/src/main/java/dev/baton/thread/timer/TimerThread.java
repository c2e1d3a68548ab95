package dev.baton.thread.timer;

import com.google.common.base.Ticker;
import dev.baton.internal.Timers;
import dev.baton.resource.Priorities;
import dev.baton.thread.service.Retry;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue of alarms and the thread that rings them. The thread starts on first need, sleeps until
 * the first alarm, and ends soon after nobody holds it and no alarm is left. While the system
 * refuses the thread, a substitute rings them.
 */
public final class TimerThread implements Timers {
  static final int STRIPES = 16;

  /** For programs that make one short-lived scheduler after another. */
  private static final long LINGER_NANOS = 1_000_000_000;

  /** Linux ends a timed sleep this much later than asked, so the thread asks for that much less. */
  private static final long SLACK_NANOS = 50_000;

  /** After the system refuses the thread, asking again at once would only fill the log. */
  private static final long REFUSAL_PAUSE_NANOS = 50_000_000;

  private final TimeBase time;
  private final DeliQueue<Alarm> alarms = new DeliQueue<>(STRIPES, DeliQueue.PILE, this::unpark);
  private final Executor starter;
  private final Consumer<BooleanSupplier> substitute;

  // Written under this lock.
  private volatile boolean running;
  private volatile int holders;
  private long nextAttempt = System.nanoTime();

  private volatile @Nullable Thread thread;

  /** The thread or its substitute. Racy, as each only asks whether it is the one. */
  private @Nullable Thread ringer;

  /**
   * @param starter runs its argument on a new thread, or throws
   * @param substitute has an existing thread call its argument often, until that returns false
   */
  public TimerThread(Ticker ticker, Executor starter, Consumer<BooleanSupplier> substitute) {
    this.time = new TimeBase(ticker);
    this.starter = starter;
    this.substitute = substitute;
  }

  /** Makes timers on the system clock. */
  public TimerThread(Consumer<BooleanSupplier> substitute) {
    this(Ticker.systemTicker(), new Starter(), substitute);
  }

  @Override
  public long nanoTime() {
    return time.nanoTime();
  }

  @Override
  public Timer start(long delayNanos, Runnable action) {
    return set(time.after(delayNanos), action);
  }

  @Override
  public Timer startAt(long nanoTime, Runnable action) {
    return set(time.at(nanoTime), action);
  }

  private Timer set(long deadline, Runnable action) {
    Alarm alarm = new Alarm(deadline, action);
    alarms.offer(alarm);
    // Pairs with tryStop(), which clears the flag and then looks for alarms.
    if (!running) {
      try {
        ensureRunning();
      } catch (Throwable refusal) {
        // Another caller may have started the thread, and it has rung the alarm.
        if (alarms.cancel(alarm)) {
          throw refusal;
        }
      }
    }
    return alarm;
  }

  @Override
  public synchronized Timer hold() {
    ensureRunning();
    holders++;
    return this::letGo;
  }

  private synchronized void letGo() {
    if (--holders == 0) {
      alarms.signal();
    }
  }

  /** Makes the thread read the clock again, for a clock that jumps. */
  public void wake() {
    alarms.signal();
  }

  /** Whether the calling thread is the one that rings the alarms. */
  boolean isCaller() {
    return ringer == Thread.currentThread();
  }

  private synchronized void ensureRunning() {
    if (!running) {
      if (!tryStartThread()) {
        substitute.accept(this::standIn);
      }
      running = true;
    }
  }

  private synchronized boolean tryStartThread() {
    if (System.nanoTime() - nextAttempt < 0) {
      return false;
    }
    try {
      starter.execute(this::serve);
      return true;
    } catch (OutOfMemoryError refusal) {
      nextAttempt = System.nanoTime() + REFUSAL_PAUSE_NANOS;
      return false;
    }
  }

  /** The substitute's turn as the consumer; false once the thread runs or no alarm is left. */
  private boolean standIn() {
    if (tryStartThread()) {
      return false;
    }
    try {
      ringDue();
    } catch (Throwable failure) {
      report(failure);
    }
    return !tryStop();
  }

  private void unpark() {
    LockSupport.unpark(thread);
  }

  private void serve() {
    // Before the first claim, so that whoever wakes the queue after it unparks this thread.
    thread = Thread.currentThread();
    while (true) {
      try {
        if (!serveOnce()) {
          return;
        }
      } catch (OutOfMemoryError noRoom) {
        Retry.pause();
      } catch (Throwable failure) {
        report(failure);
      }
    }
  }

  private void ringDue() {
    ringer = Thread.currentThread();
    alarms.claim(); // The caller is the only consumer, whoever else has signalled.
    alarms.collect(time.now());
    for (Alarm alarm = alarms.poll(); alarm != null; alarm = alarms.poll()) {
      alarm.ring();
    }
  }

  /** Rings what is due and sleeps; false if the thread is to end. */
  private boolean serveOnce() {
    ringDue();
    long next = alarms.plan();
    long left = next - time.now();
    boolean needed = holders > 0 || (next != DeliQueue.NEVER && !alarms.isEmpty());
    if (left <= 0 || !alarms.trySleep()) {
      return true;
    }
    Thread.interrupted(); // An interrupt would make every park return at once.
    if (!needed && left > LINGER_NANOS) {
      long start = System.nanoTime();
      LockSupport.parkNanos(this, LINGER_NANOS);
      return System.nanoTime() - start < LINGER_NANOS || !tryEnd();
    } else if (next == DeliQueue.NEVER) {
      LockSupport.park(this);
    } else {
      LockSupport.parkNanos(this, Math.max(1, left - SLACK_NANOS));
    }
    return true;
  }

  private synchronized boolean tryEnd() {
    return holders == 0 && tryStop();
  }

  private synchronized boolean tryStop() {
    running = false;
    if (alarms.anyMatch(alarm -> alarm.deadline != DeliQueue.NEVER)) {
      running = true;
      return false;
    }
    thread = null;
    return true;
  }

  private static void report(Throwable failure) {
    Thread thread = Thread.currentThread();
    try {
      thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    } catch (Throwable ignored) {
      // There is nobody left to tell, and every other timer depends on this thread.
    }
  }

  private final class Alarm extends Entry implements Timer {
    private @Nullable Runnable action;

    Alarm(long deadline, Runnable action) {
      super(deadline);
      this.action = action;
    }

    void ring() {
      Runnable due = action;
      action = null;
      if (due != null) {
        due.run();
      }
    }

    @Override
    void release() {
      action = null;
    }

    @Override
    public void stop() {
      // Pairs with letGo(): one of them tells the thread that it has nothing left to wait for.
      if (alarms.cancel(this) && holders == 0) {
        alarms.signal();
      }
    }
  }

  private static final class Starter implements Executor {
    @Override
    public void execute(Runnable body) {
      Thread thread = new Thread(null, body, "baton-timer", 0, /* inheritThreadLocals= */ false);
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      Priorities.startService(thread);
    }
  }
}
