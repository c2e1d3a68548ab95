package dev.baton.thread.service;

import dev.baton.spi.Timers;
import org.jspecify.annotations.Nullable;

/** A scheduler's hold on the thread of its timers. It does not refer to the scheduler. */
public final class ClockHold {
  private Timers.@Nullable Timer hold;

  public synchronized void set(Timers.Timer taken) {
    hold = taken;
  }

  public synchronized void release() {
    if (hold != null) {
      hold.stop();
      hold = null;
    }
  }
}
