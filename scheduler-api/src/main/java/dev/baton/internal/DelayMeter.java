package dev.baton.internal;

import dev.baton.SchedulerMetrics.Delays;

/** Sums delays. Its fields are plain: two threads that add at once may lose a sample. */
public final class DelayMeter {
  private long count;
  private long totalNanos;
  private long maxNanos;

  public void add(long nanos) {
    count++;
    totalNanos += nanos;
    maxNanos = Math.max(maxNanos, nanos);
  }

  public Delays read() {
    return new Delays(count, totalNanos, maxNanos);
  }
}
