package dev.baton.thread.dispatch;

import dev.baton.waiting.Parker;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What a waker leaves for one sleeping context. Whoever has claimed that context may use it, once.
 */
final class WakeUp {
  private final Parker parker;
  private final AtomicLong parks;

  // Written by the waker, and published by woken.
  private @Nullable Seat seat;
  private @Nullable Assignment assignment;
  private long wokenAt;
  private volatile boolean woken;

  WakeUp(Parker parker, AtomicLong parks) {
    this.parker = parker;
    this.parks = parks;
  }

  /** Call before {@link #send}, on a spare. */
  void assign(@Nullable Assignment chores) {
    assignment = chores;
  }

  void send(@Nullable Seat offer, long decidedAt) {
    wokenAt = decidedAt;
    seat = offer;
    woken = true; // Before the unpark: park() checks it first, so neither order loses the wake-up.
    parker.unpark();
  }

  /** Sleeps until {@link #send} or the timeout, and returns whether it was woken. */
  boolean park(long timeoutNanos) {
    if (!woken) {
      parks.incrementAndGet();
      parker.park(timeoutNanos);
    }
    return woken;
  }

  @Nullable Assignment takeAssignment() {
    Assignment chores = assignment;
    assignment = null;
    return chores;
  }

  /** Consumes the wake-up, and returns the seat that came with it. */
  @Nullable Seat take(SpinBudget learner) {
    Seat offer = seat;
    seat = null;
    woken = false;
    learner.afterSleep(wokenAt);
    return offer;
  }

  /** The seat that a worker was started with, if it ended before it could take it. */
  @Nullable Seat unusedOffer() {
    return woken ? seat : null;
  }
}
