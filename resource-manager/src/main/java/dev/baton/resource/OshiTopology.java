package dev.baton.resource;

import dev.baton.resource.Topology.Cpu;
import dev.baton.resource.Topology.Node;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.hardware.CentralProcessor.LogicalProcessor;
import oshi.hardware.CentralProcessor.PhysicalProcessor;
import oshi.hardware.HardwareAbstractionLayer;

/** Asks OSHI, only through the API that its versions 6 and 7 share: a program may bring either. */
final class OshiTopology {
  private OshiTopology() {}

  /** Loads JNA and SLF4J, and takes a few hundred milliseconds. */
  static Topology read() {
    HardwareAbstractionLayer hardware = new SystemInfo().getHardware();
    CentralProcessor processor = hardware.getProcessor();
    return of(
        processor.getLogicalProcessors(),
        processor.getPhysicalProcessors(),
        hardware.getMemory().getTotal());
  }

  /**
   * CPUs are numbered in OSHI's order, as Windows numbers each group from 0. It knows only the
   * total of the memory, so each node is given an equal part.
   */
  static Topology of(
      List<LogicalProcessor> logical, List<PhysicalProcessor> physical, long memoryBytes) {
    Map<String, Integer> classes = new HashMap<>();
    for (PhysicalProcessor core : physical) {
      String key = core.getPhysicalPackageNumber() + ":" + core.getPhysicalProcessorNumber();
      classes.put(key, core.getEfficiency());
    }
    List<FoundCpu> found = new ArrayList<>();
    for (LogicalProcessor cpu : logical) {
      int packageId = cpu.getPhysicalPackageNumber();
      String key = packageId + ":" + cpu.getPhysicalProcessorNumber();
      int speed = 1 + classes.getOrDefault(key, 0);
      found.add(new FoundCpu(found.size(), key, packageId, cpu.getNumaNode(), speed));
    }
    List<Cpu> cpus = FoundCpu.number(found, IdSet.of());
    Map<Integer, BitSet> members = FoundCpu.byNode(IdSet.of(), cpus);
    List<Node> nodes = new ArrayList<>();
    members.forEach(
        (id, own) ->
            nodes.add(new Node(id, new IdSet(own), memoryBytes / members.size(), Map.of())));
    return Topology.of(cpus, nodes);
  }
}
