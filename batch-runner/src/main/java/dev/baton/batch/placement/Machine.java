package dev.baton.batch.placement;

import dev.baton.resource.Budget;
import dev.baton.resource.IdSet;
import dev.baton.resource.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * The part of a machine that a run may use.
 *
 * @param cpuLimit how many CPUs may be busy at once, which a quota can make fewer than there are
 * @param memoryLimit the bytes that all jobs together may use
 */
public record Machine(List<Node> nodes, int cpuLimit, long memoryLimit) {
  /**
   * A NUMA node.
   *
   * @param cores the allowed CPUs of each physical core; none if only the node's memory is allowed
   * @param memory its bytes; 0 if it has none, or they are not allowed
   * @param nearest the id of every node, this one first and then by distance
   */
  public record Node(int id, List<List<Integer>> cores, long memory, List<Integer> nearest) {
    public int cpuCount() {
      return cores.stream().mapToInt(List::size).sum();
    }
  }

  /** What {@code budget} allows of {@code topology}. */
  public static Machine of(Topology topology, Budget budget) {
    IdSet withCpus = topology.nodesOf(topology.cpuIds());
    // A node with memory alone is slow, or a GPU's. It counts only where it is some CPU's nearest.
    IdSet memoryNodes = budget.memoryNodes().intersect(withCpus);
    for (int node : topology.nodesOf(budget.cpus())) {
      memoryNodes = memoryNodes.union(IdSet.of(topology.nearest(node, budget.memoryNodes())));
    }
    IdSet ids = memoryNodes.union(topology.nodesOf(budget.cpus()));
    boolean sizesKnown = topology.nodes().stream().anyMatch(node -> node.memoryBytes() > 0);
    List<Node> nodes = new ArrayList<>();
    for (int id : ids) {
      long memory = sizesKnown ? topology.node(id).memoryBytes() : Long.MAX_VALUE / ids.size();
      List<Integer> nearest = new ArrayList<>(ids);
      nearest.sort(
          Comparator.comparingInt(other -> other == id ? 0 : topology.distance(id, other)));
      nodes.add(
          new Node(
              id, cores(topology, id, budget), memoryNodes.contains(id) ? memory : 0, nearest));
    }
    return new Machine(nodes, budget.count(), budget.memoryLimit().orElse(Long.MAX_VALUE));
  }

  /** Performance cores come first, so they are taken first. */
  private static List<List<Integer>> cores(Topology topology, int node, Budget budget) {
    List<List<Integer>> cores = new ArrayList<>();
    for (Topology.CoreKind kind : Topology.CoreKind.values()) {
      for (Topology.Core core : topology.cores()) {
        IdSet allowed = core.cpus().intersect(budget.cpus());
        if (core.node() == node && core.kind() == kind && !allowed.isEmpty()) {
          cores.add(List.copyOf(allowed));
        }
      }
    }
    return cores;
  }

  public int cpuCount() {
    return nodes.stream().mapToInt(Node::cpuCount).sum();
  }

  /** The ids of its CPUs. */
  public BitSet cpus() {
    BitSet cpus = new BitSet();
    nodes.forEach(node -> node.cores().forEach(core -> core.forEach(cpus::set)));
    return cpus;
  }

  /** The bytes of all its nodes. */
  long memory() {
    return nodes.stream().mapToLong(Node::memory).sum();
  }

  /** This machine with at most so many bytes for all jobs together. */
  public Machine withMemoryLimit(long bytes) {
    return new Machine(nodes, cpuLimit, Math.min(memoryLimit, bytes));
  }

  /** This machine with only the first hardware thread of each core. */
  public Machine withoutSmt() {
    List<Node> thinned =
        nodes.stream()
            .map(
                node ->
                    new Node(
                        node.id(),
                        node.cores().stream().map(core -> core.subList(0, 1)).toList(),
                        node.memory(),
                        node.nearest()))
            .toList();
    return new Machine(thinned, cpuLimit, memoryLimit).limitedTo(cpuLimit);
  }

  /** This machine with at most {@code cpus} CPUs busy at once. */
  public Machine limitedTo(int cpus) {
    return new Machine(nodes, Math.min(Math.min(cpus, cpuLimit), cpuCount()), memoryLimit);
  }

  /** The most CPUs that each of {@code slots} jobs can have without splitting a node. */
  public int evenShare(int slots) {
    List<Integer> sizes =
        nodes.stream().map(Node::cpuCount).filter(size -> size > 0).sorted().toList();
    int share = Math.max(1, cpuLimit / slots);
    if (slots == 1) {
      return share;
    } else if (slots < sizes.size()) {
      return Math.min(share, sizes.size() / slots * sizes.get(0));
    }
    while (share > 1 && jobsThatFit(sizes, share) < slots) {
      share--;
    }
    return share;
  }

  private static int jobsThatFit(List<Integer> nodeSizes, int width) {
    return nodeSizes.stream().mapToInt(size -> size / width).sum();
  }
}
