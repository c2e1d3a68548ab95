package dev.baton.internal;

import dev.baton.SchedulerMetrics.Delays;

/** Sorts times into buckets. Its fields are plain: two threads that add at once may lose one. */
public final class DelayMeter {
  private final long[] counts = new long[Histogram.BUCKETS];
  private long totalNanos;
  private long maxNanos;

  public void add(long nanos) {
    add(nanos, 1);
  }

  /** Adds a time that stands for several. */
  public void add(long nanos, int weight) {
    counts[bucketOf(nanos)] += weight;
    addToTotal(nanos * weight);
    maxNanos = Math.max(maxNanos, nanos);
  }

  public void addAll(DelayMeter other) {
    for (int bucket = 0; bucket < counts.length; bucket++) {
      counts[bucket] += other.counts[bucket];
    }
    addToTotal(other.totalNanos);
    maxNanos = Math.max(maxNanos, other.maxNanos);
  }

  private void addToTotal(long nanos) {
    totalNanos = nanos > Long.MAX_VALUE - totalNanos ? Long.MAX_VALUE : totalNanos + nanos;
  }

  /** The inverse of {@link Histogram#endOf}. */
  private static int bucketOf(long nanos) {
    int bucket = 0;
    for (long end = 1_000; bucket < Histogram.BUCKETS - 1; end *= 10, bucket += 3) {
      if (nanos <= 5 * end) {
        return bucket + (nanos <= end ? 0 : nanos <= 2 * end ? 1 : 2);
      }
    }
    return bucket;
  }

  public Delays read() {
    return new Histogram(counts.clone(), totalNanos, maxNanos);
  }
}
