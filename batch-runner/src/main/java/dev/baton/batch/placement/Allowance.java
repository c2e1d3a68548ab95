package dev.baton.batch.placement;

import java.util.BitSet;
import java.util.Map;

/**
 * What the rest of the host leaves to a runner at one moment.
 *
 * @param cpus how many it may hold in all
 * @param fairShare how many would be its own if every runner had its due
 * @param jobs how many may run even beyond {@code cpus}
 * @param memory how many bytes it may promise in all
 * @param taken the CPUs that other runners have pinned jobs to
 * @param avoided the CPUs to take last
 * @param memoryByNode what other runners have promised
 */
public record Allowance(
    long cpus,
    long fairShare,
    int jobs,
    long memory,
    BitSet taken,
    BitSet avoided,
    Map<Integer, Long> memoryByNode) {
  /** For the only runner of a host. */
  public static Allowance alone(BitSet avoided) {
    return new Allowance(
        Long.MAX_VALUE, Long.MAX_VALUE, 0, Long.MAX_VALUE, new BitSet(), avoided, Map.of());
  }
}
