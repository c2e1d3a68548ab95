package dev.baton.thread;

import dev.baton.internal.Timers;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The process's timers, on the system clock. */
final class SystemTimers implements Timers {
  static final SystemTimers INSTANCE = new SystemTimers();

  private final ScheduledThreadPoolExecutor executor =
      new ScheduledThreadPoolExecutor(
          1,
          body -> {
            Thread thread = new Thread(null, body, "baton-timer", 0, false);
            thread.setDaemon(true);
            return thread;
          });

  private SystemTimers() {
    executor.setRemoveOnCancelPolicy(true);
    executor.setKeepAliveTime(2, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public Timer start(long delayNanos, Runnable action) {
    Future<?> future = executor.schedule(action, delayNanos, TimeUnit.NANOSECONDS);
    return () -> future.cancel(false);
  }
}
