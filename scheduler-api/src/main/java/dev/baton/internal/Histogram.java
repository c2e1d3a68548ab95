package dev.baton.internal;

import dev.baton.SchedulerMetrics.Delays;
import java.util.Arrays;

/** What a {@link DelayMeter} held at one moment. Immutable. */
public final class Histogram implements Delays {
  /** Nine powers of ten with three buckets each, and one bucket for all that is longer. */
  static final int BUCKETS = 9 * 3 + 1;

  public static final Histogram EMPTY = new Histogram(new long[BUCKETS], 0, 0);

  private final long[] counts;
  private final long totalNanos;
  private final long maxNanos;

  Histogram(long[] counts, long totalNanos, long maxNanos) {
    this.counts = counts;
    this.totalNanos = totalNanos;
    this.maxNanos = maxNanos;
  }

  /** Both must be of this class. */
  public static Histogram sum(Delays one, Delays other) {
    if (one == EMPTY || other == EMPTY) {
      return (Histogram) (one == EMPTY ? other : one);
    }
    long[] counts = ((Histogram) one).counts.clone();
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      counts[bucket] += ((Histogram) other).counts[bucket];
    }
    long total = one.totalNanos() + other.totalNanos();
    return new Histogram(
        counts, total < 0 ? Long.MAX_VALUE : total, Math.max(one.maxNanos(), other.maxNanos()));
  }

  /** The longest time that belongs in a bucket. */
  static long endOf(int bucket) {
    if (bucket == BUCKETS - 1) {
      return Long.MAX_VALUE;
    }
    long end = bucket % 3 == 0 ? 1_000 : bucket % 3 == 1 ? 2_000 : 5_000;
    for (int power = 0; power < bucket / 3; power++) {
      end *= 10;
    }
    return end;
  }

  @Override
  public long count() {
    return countAtMost(Long.MAX_VALUE);
  }

  @Override
  public long totalNanos() {
    return totalNanos;
  }

  @Override
  public long maxNanos() {
    return maxNanos;
  }

  @Override
  public long countAtMost(long nanos) {
    long count = 0;
    for (int bucket = 0; bucket < BUCKETS && endOf(bucket) <= nanos; bucket++) {
      count += counts[bucket];
    }
    return count;
  }

  @Override
  public long percentileNanos(double percent) {
    if (!(percent >= 0 && percent <= 100)) {
      throw new IllegalArgumentException("percent is " + percent + "; allowed: 0 to 100");
    }
    double wanted = Math.max(1, count() * percent / 100);
    long count = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      count += counts[bucket];
      if (count >= wanted) {
        return Math.min(endOf(bucket), maxNanos);
      }
    }
    return maxNanos;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Histogram that
        && Arrays.equals(counts, that.counts)
        && totalNanos == that.totalNanos
        && maxNanos == that.maxNanos;
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(counts);
  }

  @Override
  public String toString() {
    return "Delays[count="
        + count()
        + ", totalNanos="
        + totalNanos
        + ", maxNanos="
        + maxNanos
        + "]";
  }
}
