package dev.baton.batch.engine;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A time limit whose clock stands still while the job only waits for its output to be read. */
final class Alarm {
  private static final long STEP_NANOS = 50_000_000;

  private final Workshop workshop;
  private final Body body;
  private final Runnable action;
  private final long step;

  // Guarded by this.
  private long left;
  private long lastLook = System.nanoTime();
  private @Nullable Future<?> next;

  /** Runs {@code action} when the time is up. Only a job that prints as it runs can be held up. */
  Alarm(Workshop workshop, Duration limit, Body body, boolean printsLive, Runnable action) {
    this.workshop = workshop;
    this.body = body;
    this.action = action;
    step = printsLive ? STEP_NANOS : Long.MAX_VALUE;
    left = TimeUnit.NANOSECONDS.convert(limit);
    schedule();
  }

  private synchronized void schedule() {
    next = workshop.after(Math.min(left, step), this::look);
  }

  private void look() {
    synchronized (this) {
      if (next == null) {
        return;
      }
      long now = System.nanoTime();
      left -= body.isHeldUp() ? 0 : now - lastLook;
      lastLook = now;
      if (left > 0) {
        schedule();
        return;
      }
    }
    action.run();
  }

  synchronized void cancel() {
    if (next != null) {
      next.cancel(false);
      next = null;
    }
  }
}
