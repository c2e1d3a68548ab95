package dev.baton.batch.placement;

import dev.baton.batch.spec.JobSpec;

/**
 * What a job asks of the machine.
 *
 * @param memory bytes, or 0 if it is not counted
 * @param node a node's id, or {@link JobSpec#ANY_NODE}
 * @param elastic whether {@code cpus} is only a share of the machine, which other runners lessen
 */
public record Demand(int cpus, long memory, int node, boolean elastic)
    implements Comparable<Demand> {
  public Demand(int cpus, long memory, int node) {
    this(cpus, memory, node, false);
  }

  /** Harder to fit comes first. */
  @Override
  public int compareTo(Demand other) {
    if (cpus != other.cpus) {
      return Integer.compare(other.cpus, cpus);
    }
    if (memory != other.memory) {
      return Long.compare(other.memory, memory);
    }
    return node != other.node
        ? Integer.compare(other.node, node)
        : Boolean.compare(elastic, other.elastic);
  }
}
