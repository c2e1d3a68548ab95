package dev.baton.batch.placement;

import dev.baton.batch.spec.JobSpec;

/**
 * What a job asks of the machine.
 *
 * @param memory bytes, or 0 if it is not counted
 * @param node a node's id, or {@link JobSpec#ANY_NODE}
 */
public record Demand(int cpus, long memory, int node) implements Comparable<Demand> {
  /** Harder to fit comes first. */
  @Override
  public int compareTo(Demand other) {
    if (cpus != other.cpus) {
      return Integer.compare(other.cpus, cpus);
    }
    return memory != other.memory
        ? Long.compare(other.memory, memory)
        : Integer.compare(other.node, node);
  }
}
