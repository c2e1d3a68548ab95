package dev.baton.thread.timer;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.spi.Timers;
import dev.baton.thread.Environment;
import dev.baton.thread.Fixtures;
import dev.baton.thread.Unwatched;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when a test says so, with a real timer thread on it. */
public final class ManualClock extends Ticker {
  /** So that every test crosses the point where the readings wrap. */
  private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 1_500_000_000);

  final AtomicLong readings = new AtomicLong();
  final List<Thread> threads = new CopyOnWriteArrayList<>();
  final List<Throwable> uncaught = new CopyOnWriteArrayList<>();
  volatile boolean refusesThreads;

  public final TimerThread timers = new TimerThread(this, this::startThread, Fixtures.WATCHER);

  @Override
  public long read() {
    readings.incrementAndGet();
    return nanos.get();
  }

  /** Moves the clock, and returns once the alarms up to the new time have rung. */
  public void advance(Duration step) {
    nanos.addAndGet(step.toNanos());
    CountDownLatch rung = new CountDownLatch(1);
    timers.start(0, rung::countDown);
    timers.wake();
    Uninterruptibles.awaitUninterruptibly(rung);
  }

  /** A made-up machine on this clock. */
  public Environment environment(int processors) {
    return new Environment(Fixtures.machine(1, processors)) {
      @Override
      public Timers timers() {
        return timers;
      }
    };
  }

  Environment unwatchedEnvironment(int processors) {
    return new Unwatched(1, processors) {
      @Override
      public Timers timers() {
        return timers;
      }
    };
  }

  private void startThread(Runnable body) {
    if (refusesThreads) {
      throw new OutOfMemoryError("unable to create native thread");
    }
    Thread thread = new Thread(body, "manual-timer");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((source, failure) -> uncaught.add(failure));
    threads.add(thread);
    thread.start();
  }
}
