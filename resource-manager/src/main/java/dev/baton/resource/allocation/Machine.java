package dev.baton.resource.allocation;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntBinaryOperator;

/** A topology and a budget, flattened into arrays. A CPU's index does not depend on the budget. */
public final class Machine {
  private static final int CACHED_SETS = 1_024;

  final int[] nodeOf;
  final int[] coreOf;
  final boolean[] efficient;
  final int[][] distances;
  final int coreCount;

  /** Of equally good CPUs, the first from here on is taken. */
  final int firstCpu;

  private final int budget;
  private final int[] cpuIds;
  private final int[] nodeIds;
  private final boolean[] allowed;
  private final int[] allowedOnNode;
  private final Map<Set<Integer>, boolean[]> usableAmong = new HashMap<>();

  /** One CPU, by the kernel's numbers. */
  public record Cpu(int id, int node, int core, boolean efficient, boolean allowed) {}

  /**
   * @param distance between two nodes
   * @param budget how many CPUs may be busy at once
   * @param rotation any number from 0 up that differs between processes
   */
  public Machine(List<Cpu> cpus, IntBinaryOperator distance, int budget, int rotation) {
    this.budget = budget;
    Set<Integer> nodes = new TreeSet<>();
    for (Cpu cpu : cpus) {
      nodes.add(cpu.node());
    }
    nodeIds = new int[nodes.size()];
    int next = 0;
    for (int node : nodes) {
      nodeIds[next++] = node;
    }
    distances = new int[nodeIds.length][nodeIds.length];
    for (int a = 0; a < nodeIds.length; a++) {
      for (int b = 0; b < nodeIds.length; b++) {
        distances[a][b] = a == b ? 0 : distance.applyAsInt(nodeIds[a], nodeIds[b]);
      }
    }

    cpuIds = new int[cpus.size()];
    nodeOf = new int[cpus.size()];
    coreOf = new int[cpus.size()];
    efficient = new boolean[cpus.size()];
    allowed = new boolean[cpus.size()];
    allowedOnNode = new int[nodeIds.length];
    int allowedCount = 0;
    Map<Integer, Integer> cores = new HashMap<>();
    for (int i = 0; i < cpus.size(); i++) {
      Cpu cpu = cpus.get(i);
      cpuIds[i] = cpu.id();
      nodeOf[i] = Arrays.binarySearch(nodeIds, cpu.node());
      coreOf[i] = cores.getOrDefault(cpu.core(), cores.size());
      cores.put(cpu.core(), coreOf[i]);
      efficient[i] = cpu.efficient();
      allowed[i] = cpu.allowed();
      allowedCount += allowed[i] ? 1 : 0;
      allowedOnNode[nodeOf[i]] += allowed[i] ? 1 : 0;
    }
    coreCount = cores.size();
    firstCpu = budget < allowedCount ? rotation % cpus.size() : 0;
  }

  /** How many cores may be busy at once. */
  public int budget() {
    return budget;
  }

  /** The kernel's number of a CPU. */
  public int cpuId(int cpu) {
    return cpuIds[cpu];
  }

  /** The index of the node that the kernel calls {@code nodeId}, or -1 if it has no CPU. */
  public int nodeIndex(int nodeId) {
    return Math.max(-1, Arrays.binarySearch(nodeIds, nodeId));
  }

  /** How many CPUs the process may use on the node that the kernel calls {@code nodeId}. */
  public int allowedCpusOn(int nodeId) {
    int node = nodeIndex(nodeId);
    return node < 0 ? 0 : allowedOnNode[node];
  }

  /**
   * Marks those of the given CPUs that are allowed. If a cpuset has taken them all away, it marks
   * every allowed CPU: accepted work must still run. Equal sets give the same array. Not
   * thread-safe.
   */
  public boolean[] usableCpus(Set<Integer> cpus) {
    boolean[] usable = usableAmong.get(cpus);
    if (usable == null) {
      if (usableAmong.size() == CACHED_SETS) {
        usableAmong.clear();
      }
      usable = markUsable(cpus);
      usableAmong.put(cpus, usable);
    }
    return usable;
  }

  private boolean[] markUsable(Set<Integer> cpus) {
    boolean[] usable = new boolean[allowed.length];
    boolean any = false;
    for (int cpu = 0; cpu < usable.length; cpu++) {
      usable[cpu] = allowed[cpu] && cpus.contains(cpuIds[cpu]);
      any |= usable[cpu];
    }
    return any ? usable : allowed;
  }
}
