package dev.baton.thread.timer;

import dev.baton.spi.Timers;
import org.jspecify.annotations.Nullable;

/** A scheduler's timers, made on first need so that a program without any never loads them. */
public final class LazyTimers {
  private volatile @Nullable SchedulerTimers timers;

  public @Nullable SchedulerTimers ifMade() {
    return timers;
  }

  public synchronized SchedulerTimers make(SchedulerAccess access, Timers clock) {
    SchedulerTimers existing = timers;
    if (existing == null) {
      existing = new SchedulerTimers(access, clock);
      timers = existing;
    }
    return existing;
  }
}
