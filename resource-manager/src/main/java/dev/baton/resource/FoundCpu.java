package dev.baton.resource;

import dev.baton.resource.Topology.CoreKind;
import dev.baton.resource.Topology.Cpu;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A CPU as some source describes it.
 *
 * @param core equal for siblings
 * @param speed in any unit; zero or less if unknown
 */
record FoundCpu(int id, String core, int packageId, int node, long speed) {
  /** Cores of one kind differ by a few percent in their top speed; kinds differ by far more. */
  private static final double EFFICIENCY_RATIO = 0.85;

  /** Gives each core a number of its own, and a kind. */
  static List<Cpu> number(List<FoundCpu> found, IdSet knownEfficient) {
    long fastest = 0;
    for (FoundCpu cpu : found) {
      fastest = Math.max(fastest, cpu.speed());
    }
    Map<String, Integer> cores = new HashMap<>();
    List<Cpu> cpus = new ArrayList<>();
    for (FoundCpu cpu : found) {
      int core = cores.getOrDefault(cpu.core(), cores.size());
      cores.put(cpu.core(), core);
      boolean efficient =
          knownEfficient.isEmpty()
              ? cpu.speed() > 0 && cpu.speed() < EFFICIENCY_RATIO * (double) fastest
              : knownEfficient.contains(cpu.id());
      CoreKind kind = efficient ? CoreKind.EFFICIENCY : CoreKind.PERFORMANCE;
      cpus.add(new Cpu(cpu.id(), core, cpu.packageId(), cpu.node(), kind));
    }
    return cpus;
  }

  /** The CPUs of each node that has any, and of the given nodes in any case. */
  static Map<Integer, BitSet> byNode(IdSet nodeIds, List<Cpu> cpus) {
    Map<Integer, BitSet> members = new TreeMap<>();
    for (int node : nodeIds) {
      members.put(node, new BitSet());
    }
    for (Cpu cpu : cpus) {
      BitSet ids = members.getOrDefault(cpu.node(), new BitSet());
      ids.set(cpu.id());
      members.put(cpu.node(), ids);
    }
    return members;
  }
}
