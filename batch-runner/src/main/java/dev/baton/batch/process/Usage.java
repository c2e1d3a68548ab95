package dev.baton.batch.process;

import dev.baton.batch.units.Quantities;

/**
 * What a job's processes used.
 *
 * @param cpuMillis user and system time, or {@link #UNKNOWN}
 * @param peakBytes the most memory that they held at once, or {@link #UNKNOWN}
 * @param peakIsBound whether the true peak is only known not to be higher. The kernel's figure for
 *     a child is never below the runner's own memory
 */
public record Usage(long cpuMillis, long peakBytes, boolean peakIsBound) {
  public static final long UNKNOWN = -1;
  public static final Usage NONE = new Usage(UNKNOWN, UNKNOWN, false);

  /** The larger figures of two measurements of one job. A measured peak counts over a bound. */
  Usage merge(Usage other) {
    long cpu = Math.max(cpuMillis, other.cpuMillis);
    long peak = Math.max(measuredPeak(), other.measuredPeak());
    long bound = Math.max(peakBytes, other.peakBytes);
    return peak > 0 ? new Usage(cpu, peak, false) : new Usage(cpu, bound, bound > 0);
  }

  private long measuredPeak() {
    return peakIsBound ? UNKNOWN : peakBytes;
  }

  /** Such as {@code 1.5G} or {@code under 60M}; empty if unknown. */
  public String describePeak() {
    return peakBytes <= 0 ? "" : (peakIsBound ? "under " : "") + Quantities.formatSize(peakBytes);
  }
}
