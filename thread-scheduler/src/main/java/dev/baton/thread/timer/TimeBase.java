package dev.baton.thread.timer;

import com.google.common.base.Ticker;

/**
 * Turns a clock's readings, which start anywhere and may wrap, into deadlines, which are never
 * negative and saturate. Zero lies 36 years back, leaving 255 years ahead.
 */
final class TimeBase {
  private static final long PAST = 1L << 60;

  private final Ticker ticker;
  private final long origin;

  TimeBase(Ticker ticker) {
    this.ticker = ticker;
    this.origin = ticker.read() - PAST;
  }

  long nanoTime() {
    return ticker.read();
  }

  long now() {
    return ticker.read() - origin;
  }

  /** The deadline after a delay. A negative delay counts as none. */
  long after(long delayNanos) {
    return plus(now(), Math.max(delayNanos, 0));
  }

  /** The deadline for a reading of the clock, past or future. */
  long at(long nanoTime) {
    long reading = ticker.read();
    return Math.max(0, plus(reading - origin, nanoTime - reading));
  }

  /** The reading of the clock at a deadline. */
  long toNanoTime(long deadline) {
    return deadline + origin;
  }

  static long plus(long time, long nanos) {
    return nanos > DeliQueue.NEVER - time ? DeliQueue.NEVER : time + nanos;
  }
}
