package dev.baton.resource;

import dev.baton.resource.Topology.CoreKind;
import dev.baton.resource.Topology.Cpu;
import dev.baton.resource.Topology.Node;
import dev.baton.resource.kernel.KernelFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads Linux's own description of a machine, or a copy of it. OSHI lacks most of this: which CPUs
 * are online, cores whose ids repeat within a package, and nodes' distances and memory. To tell the
 * rest it would start a child process, and it can read no copy.
 */
final class SysfsTopology {
  private static final String SYSTEM = "sys/devices/system";

  private SysfsTopology() {}

  /** Reads the nodes and their CPUs. Each CPU counts as a core of its own, in one package. */
  static Topology readOutline(Path root) throws IOException {
    Path system = root.resolve(SYSTEM);
    if (!system.resolve("cpu").toFile().isDirectory()) {
      throw new IOException(root + " is not a copy of a machine: it has no " + SYSTEM + "/cpu");
    }
    try {
      IdSet nodeIds = online(system.resolve("node"), "node");
      Map<Integer, Integer> nodeOfCpu = new HashMap<>();
      for (int node : nodeIds) {
        for (int id : list(system.resolve("node/node" + node + "/cpulist"))) {
          nodeOfCpu.putIfAbsent(id, node);
        }
      }
      List<Cpu> cpus = new ArrayList<>();
      for (int id : online(system.resolve("cpu"), "cpu")) {
        cpus.add(new Cpu(id, id, 0, nodeOfCpu.getOrDefault(id, 0), CoreKind.PERFORMANCE));
      }
      return Topology.of(cpus, describeNodes(root, nodeIds, cpus));
    } catch (IllegalArgumentException e) {
      throw new IOException(system + " is damaged: " + e.getMessage(), e);
    }
  }

  /** Adds packages, cores and their kinds. One CPU speaks for its package, and one for its core. */
  static Topology complete(Path root, Topology outline) throws IOException {
    Path system = root.resolve(SYSTEM);
    Map<Integer, Integer> packages = new HashMap<>();
    Map<Integer, FoundCpu> cores = new HashMap<>();
    List<FoundCpu> found = new ArrayList<>();
    try {
      for (Cpu cpu : outline.cpus()) {
        int id = cpu.id();
        Path folder = system.resolve("cpu/cpu" + id);
        Integer packageId = packages.get(id);
        if (packageId == null) {
          packageId = packageOf(folder);
          for (int member : list(folder.resolve("topology/core_siblings_list"))) {
            packages.put(member, packageId);
          }
        }
        FoundCpu first = cores.get(id);
        if (first == null) {
          first = new FoundCpu(id, Integer.toString(id), packageId, cpu.node(), speed(folder));
          for (int sibling : list(folder.resolve("topology/thread_siblings_list"))) {
            cores.put(sibling, first);
          }
        }
        found.add(new FoundCpu(id, first.core(), packageId, cpu.node(), first.speed()));
      }
      IdSet atoms = list(root.resolve("sys/devices/cpu_atom/cpus"));
      return Topology.of(FoundCpu.number(found, atoms), outline.nodes());
    } catch (IllegalArgumentException e) {
      throw new IOException(system + " is damaged: " + e.getMessage(), e);
    }
  }

  private static int packageOf(Path cpuFolder) {
    String id = KernelFiles.read(cpuFolder.resolve("topology/physical_package_id"));
    return (int) Math.max(0, KernelFiles.number(id));
  }

  private static long speed(Path cpuFolder) {
    String capacity = KernelFiles.read(cpuFolder.resolve("cpu_capacity"));
    return KernelFiles.number(
        capacity.isEmpty()
            ? KernelFiles.read(cpuFolder.resolve("cpufreq/cpuinfo_max_freq"))
            : capacity);
  }

  private static List<Node> describeNodes(Path root, IdSet nodeIds, List<Cpu> cpus) {
    List<Node> nodes = new ArrayList<>();
    for (Map.Entry<Integer, BitSet> node : FoundCpu.byNode(nodeIds, cpus).entrySet()) {
      Path folder = root.resolve("sys/devices/system/node/node" + node.getKey());
      // The row has one entry for each online node, whatever their numbers.
      String[] row = KernelFiles.read(folder.resolve("distance")).split(" ", -1);
      Map<Integer, Integer> distances = new HashMap<>();
      if (row.length == nodeIds.size() && !row[0].isEmpty()) {
        for (int other : nodeIds) {
          distances.put(other, Integer.parseInt(row[distances.size()]));
        }
      }
      Path meminfo = nodeIds.isEmpty() ? root.resolve("proc/meminfo") : folder.resolve("meminfo");
      long bytes = KernelFiles.size(KernelFiles.read(meminfo), "MemTotal:");
      nodes.add(new Node(node.getKey(), new IdSet(node.getValue()), bytes, distances));
    }
    return nodes;
  }

  /** The folder's list of online CPUs or nodes; without that file, its entries not marked off. */
  private static IdSet online(Path folder, String prefix) {
    IdSet listed = list(folder.resolve("online"));
    String[] names = listed.isEmpty() ? folder.toFile().list() : null;
    if (names == null) {
      return listed;
    }
    List<Integer> ids = new ArrayList<>();
    for (String name : names) {
      if (name.matches(prefix + "[0-9]+")
          && !KernelFiles.read(folder.resolve(name + "/online")).equals("0")) {
        ids.add(Integer.parseInt(name.substring(prefix.length())));
      }
    }
    return IdSet.copyOf(ids);
  }

  private static IdSet list(Path file) {
    return IdSet.parse(KernelFiles.read(file));
  }
}
