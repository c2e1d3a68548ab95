package dev.baton.resource;

import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * What the process may use of the machine, at one moment.
 *
 * @param count how many cores all schedulers together keep busy; at least 1
 * @param limit what set that count
 * @param cpus the CPUs that threads may run on; under a quota, more than {@code count}
 * @param cpuset the CPUs that the cgroup allows, of which an affinity mask may allow fewer
 * @param memoryNodes the nodes that memory may come from
 * @param quota the tightest cgroup quota, in CPUs
 * @param memoryLimit the tightest cgroup limit on memory, in bytes
 * @param pidLimit the tightest cgroup limit on processes and threads
 */
public record Budget(
    int count,
    Limit limit,
    IdSet cpus,
    IdSet cpuset,
    IdSet memoryNodes,
    OptionalDouble quota,
    OptionalLong memoryLimit,
    OptionalLong pidLimit) {

  /** The limits on the count, of which the least applies. */
  public enum Limit {
    MACHINE("the machine's online CPUs"),
    CPUSET("the cgroup's cpuset"),
    AFFINITY("the affinity mask"),
    QUOTA("the cgroup's CPU quota"),
    ACTIVE_PROCESSOR_COUNT("-XX:ActiveProcessorCount");

    private final String description;

    Limit(String description) {
      this.description = description;
    }

    /** The limit in words. */
    public String description() {
      return description;
    }
  }

  /** How often, and for how long in all, the kernel has paused the process for its quota. */
  public record Throttling(long periods, long nanos) {}

  /** Returns the budget of a process that may use all of a machine. */
  public static Budget whole(Topology topology) {
    IdSet cpus = topology.cpuIds();
    IdSet memory = IdSet.of();
    for (Topology.Node node : topology.nodes()) {
      if (node.memoryBytes() > 0) {
        memory = memory.union(IdSet.of(node.id()));
      }
    }
    return new Budget(
        cpus.size(),
        Limit.MACHINE,
        cpus,
        cpus,
        memory.isEmpty() ? topology.nodesOf(cpus) : memory,
        OptionalDouble.empty(),
        OptionalLong.empty(),
        OptionalLong.empty());
  }

  @Override
  public String toString() {
    return count + " of CPUs " + cpus + ", set by " + limit.description();
  }
}
