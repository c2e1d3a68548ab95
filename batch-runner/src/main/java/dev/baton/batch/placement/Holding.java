package dev.baton.batch.placement;

import java.util.BitSet;
import java.util.Map;

/**
 * What a runner tells the others on its host.
 *
 * @param process its process id
 * @param group the same for runners that share a cgroup's limits
 * @param insists whether it was told how many jobs to run at once, and so waits for no CPU
 * @param allowed the CPUs that it may use
 * @param pinned those that its jobs are pinned to
 * @param memoryByNode the bytes that it has promised
 * @param waitingSince when its next job began to wait, in milliseconds since the epoch
 */
public record Holding(
    long process,
    long group,
    boolean insists,
    BitSet allowed,
    BitSet pinned,
    Share cpus,
    Share memory,
    Map<Integer, Long> memoryByNode,
    long waitingSince) {
  public Holding withoutMemory() {
    return new Holding(
        process, group, insists, allowed, pinned, cpus, Share.NONE, Map.of(), waitingSince);
  }

  /** How many of these CPUs its jobs take. A job that is not pinned may be on any. */
  public long loadOn(BitSet some) {
    long floating = Math.max(0, cpus.held() - pinned.cardinality());
    return Math.min(common(allowed, some), common(pinned, some) + floating);
  }

  static int common(BitSet one, BitSet other) {
    BitSet both = (BitSet) one.clone();
    both.and(other);
    return both.cardinality();
  }
}
