package dev.baton.thread.timer;

import com.google.common.base.Ticker;
import dev.baton.resource.threads.ServiceThread;
import dev.baton.spi.Timers;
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
public final class TimerThread extends ServiceThread implements Timers {
  static final int STRIPES = 16;

  /** Linux ends a timed sleep this much later than asked, so the thread asks for that much less. */
  private static final long SLACK_NANOS = 50_000;

  /** After the system refuses the thread, asking again at once would only fill the log. */
  private static final long REFUSAL_PAUSE_NANOS = 50_000_000;

  private final TimeBase time;
  private final DeliQueue<Alarm> alarms = new DeliQueue<>(STRIPES, DeliQueue.PILE, this::unpark);
  private final @Nullable Executor starter;
  private final Consumer<BooleanSupplier> substitute;

  // Written under this lock.

  private volatile int holders;
  private long nextAttempt = System.nanoTime();

  /** The thread or its substitute. Racy, as each only asks whether it is the one. */
  private @Nullable Thread ringer;

  /**
   * @param starter runs its argument on a new thread, or throws; null for the usual way
   * @param substitute has an existing thread call its argument often, until that returns false
   */
  public TimerThread(
      Ticker ticker, @Nullable Executor starter, Consumer<BooleanSupplier> substitute) {
    super("baton-timer");
    this.time = new TimeBase(ticker);
    this.starter = starter;
    this.substitute = substitute;
  }

  /** Makes timers on the system clock. */
  public TimerThread(Consumer<BooleanSupplier> substitute) {
    this(Ticker.systemTicker(), null, substitute);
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
    try {
      ensureRunning();
    } catch (Throwable refusal) {
      // Another caller may have started the thread, and it has rung the alarm.
      if (alarms.cancel(alarm)) {
        throw refusal;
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

  @Override
  protected void launch() {
    if (!tryStartThread()) {
      substitute.accept(this::standIn);
    }
  }

  private synchronized boolean tryStartThread() {
    if (System.nanoTime() - nextAttempt < 0) {
      return false;
    }
    try {
      if (starter == null) {
        super.launch();
      } else {
        starter.execute(this);
      }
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

  private void ringDue() {
    ringer = Thread.currentThread();
    alarms.claim(); // The caller is the only consumer, whoever else has signalled.
    alarms.collect(time.now());
    for (Alarm alarm = alarms.poll(); alarm != null; alarm = alarms.poll()) {
      alarm.ring();
    }
  }

  @Override
  protected boolean serve() {
    ringDue();
    long next = alarms.plan();
    long left = next - time.now();
    boolean needed = holders > 0 || (next != DeliQueue.NEVER && !alarms.isEmpty());
    if (left <= 0 || !alarms.trySleep()) {
      return true;
    }
    if (!needed && left > USUAL_LINGER_NANOS) {
      return false;
    } else if (next == DeliQueue.NEVER) {
      LockSupport.park(this);
    } else {
      LockSupport.parkNanos(this, Math.max(1, left - SLACK_NANOS));
    }
    return true;
  }

  /** A substitute is only there for the alarms: a holder's next one tries for a thread again. */
  @Override
  protected boolean isNeeded() {
    return (holders > 0 && thread() != null)
        || alarms.anyMatch(alarm -> alarm.deadline != DeliQueue.NEVER);
  }

  @Override
  protected void recover(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      Retry.pause();
    } else {
      report(failure);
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
}
