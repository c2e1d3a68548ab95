package dev.baton.resource;

import dev.baton.resource.Topology.CoreKind;
import dev.baton.resource.Topology.Cpu;
import dev.baton.resource.Topology.Node;
import dev.baton.resource.kernel.KernelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.hardware.CentralProcessor.LogicalProcessor;
import oshi.hardware.CentralProcessor.PhysicalProcessor;
import oshi.hardware.common.platform.linux.LinuxCentralProcessor;

/**
 * Finds the topology with OSHI. On Linux, sysfs adds what OSHI lacks or gets wrong: which CPUs are
 * online, cores whose ids repeat within a package, kinds of cores, and nodes' distances and memory.
 */
final class TopologyReader {
  private static final String SLF4J_VERBOSITY = "slf4j.internal.verbosity";

  /** Cores of one kind differ by a few percent in their top speed; kinds differ by far more. */
  private static final double EFFICIENCY_RATIO = 0.85;

  /** A CPU as it was read. CPUs with equal {@code core} keys are siblings. */
  private record Found(int id, String core, int packageId, int node, long speed) {}

  private TopologyReader() {}

  /** Reads this machine. One that cannot be read counts as flat, rather than stop the program. */
  static Topology readThisMachine() {
    try {
      return KernelFiles.LINUX ? readLinux(KernelFiles.ROOT) : readElsewhere();
    } catch (IOException | RuntimeException | LinkageError e) {
      return Topology.uniform(1, Runtime.getRuntime().availableProcessors());
    }
  }

  static Topology readLinux(Path root) throws IOException {
    Path system = root.resolve("sys/devices/system");
    if (!Files.isDirectory(system.resolve("cpu"))) {
      throw new IOException(root + " is not a copy of a machine: it has no sys/devices/system/cpu");
    }
    boolean silenced = silenceSlf4j();
    try {
      IdSet nodeIds = online(system.resolve("node"), "node");
      List<Cpu> cpus = number(findCpus(system, nodeIds), atomCpus(root));
      return Topology.of(cpus, describeNodes(root, nodeIds, cpus));
    } catch (IllegalArgumentException e) {
      throw new IOException(system + " is damaged: " + e.getMessage(), e);
    } finally {
      restoreSlf4j(silenced);
    }
  }

  private static List<Found> findCpus(Path system, IdSet nodeIds) {
    // OSHI finds a CPU's node by a symbolic link, which copies of /sys often lose.
    Map<Integer, Integer> nodeOfCpu = new HashMap<>();
    for (int node : nodeIds) {
      for (int id : list(system.resolve("node/node" + node + "/cpulist"))) {
        nodeOfCpu.putIfAbsent(id, node);
      }
    }
    // OSHI reads some thirty files about a CPU, which on a large server would triple the time to
    // start. So one CPU speaks for its package, and one for its core.
    Map<Integer, LogicalProcessor> packages = new HashMap<>();
    Map<Integer, Found> cores = new HashMap<>();
    List<Found> found = new ArrayList<>();
    for (int id : online(system.resolve("cpu"), "cpu")) {
      Path folder = system.resolve("cpu/cpu" + id);
      LogicalProcessor described = packages.get(id);
      if (described == null) {
        described = OshiLinux.read(folder);
        for (int member : list(folder.resolve("topology/core_siblings_list"))) {
          packages.put(member, described);
        }
      }
      int packageId = Math.max(0, described.getPhysicalPackageNumber());
      int node = nodeOfCpu.getOrDefault(id, described.getNumaNode());
      Found first = cores.get(id);
      if (first == null) {
        first = new Found(id, Integer.toString(id), packageId, node, speed(folder));
        for (int sibling : list(folder.resolve("topology/thread_siblings_list"))) {
          cores.put(sibling, first);
        }
      }
      found.add(new Found(id, first.core(), packageId, node, first.speed()));
    }
    return found;
  }

  private static long speed(Path cpuFolder) {
    String capacity = KernelFiles.read(cpuFolder.resolve("cpu_capacity"));
    return KernelFiles.number(
        capacity.isEmpty()
            ? KernelFiles.read(cpuFolder.resolve("cpufreq/cpuinfo_max_freq"))
            : capacity);
  }

  private static IdSet atomCpus(Path root) {
    return list(root.resolve("sys/devices/cpu_atom/cpus"));
  }

  private static Topology readElsewhere() {
    if (!NativeAccess.isSilent()) {
      return Topology.uniform(1, Runtime.getRuntime().availableProcessors());
    }
    boolean silenced = silenceSlf4j();
    try {
      CentralProcessor processor = new SystemInfo().getHardware().getProcessor();
      return fromOshi(processor.getLogicalProcessors(), processor.getPhysicalProcessors());
    } finally {
      restoreSlf4j(silenced);
    }
  }

  /** Takes OSHI's word. CPUs are numbered in its order, as Windows numbers each group from 0. */
  static Topology fromOshi(List<LogicalProcessor> logical, List<PhysicalProcessor> physical) {
    Map<String, Integer> classes = new HashMap<>();
    for (PhysicalProcessor core : physical) {
      String key = core.getPhysicalPackageNumber() + ":" + core.getPhysicalProcessorNumber();
      classes.put(key, core.getEfficiency());
    }
    List<Found> found = new ArrayList<>();
    for (LogicalProcessor cpu : logical) {
      int packageId = cpu.getPhysicalPackageNumber();
      String key = packageId + ":" + cpu.getPhysicalProcessorNumber();
      int speed = 1 + classes.getOrDefault(key, 0);
      found.add(new Found(found.size(), key, packageId, cpu.getNumaNode(), speed));
    }
    List<Cpu> cpus = number(found, IdSet.of());
    List<Node> nodes = new ArrayList<>();
    cpusByNode(IdSet.of(), cpus)
        .forEach((id, members) -> nodes.add(new Node(id, new IdSet(members), 0, Map.of())));
    return Topology.of(cpus, nodes);
  }

  /** Gives each core a number of its own, and a kind. */
  private static List<Cpu> number(List<Found> found, IdSet knownEfficient) {
    long fastest = 0;
    for (Found cpu : found) {
      fastest = Math.max(fastest, cpu.speed());
    }
    Map<String, Integer> cores = new HashMap<>();
    List<Cpu> cpus = new ArrayList<>();
    for (Found cpu : found) {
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

  private static List<Node> describeNodes(Path root, IdSet nodeIds, List<Cpu> cpus) {
    List<Node> nodes = new ArrayList<>();
    for (Map.Entry<Integer, BitSet> node : cpusByNode(nodeIds, cpus).entrySet()) {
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
      long kibibytes =
          KernelFiles.number(KernelFiles.field(KernelFiles.read(meminfo), "MemTotal:"));
      long bytes = Math.max(0, kibibytes) * 1024;
      nodes.add(new Node(node.getKey(), new IdSet(node.getValue()), bytes, distances));
    }
    return nodes;
  }

  private static Map<Integer, BitSet> cpusByNode(IdSet nodeIds, List<Cpu> cpus) {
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

  /** OSHI logs through SLF4J, which would warn a program that has no logger and wants none. */
  private static boolean silenceSlf4j() {
    return System.getProperties().putIfAbsent(SLF4J_VERBOSITY, "ERROR") == null;
  }

  private static void restoreSlf4j(boolean silenced) {
    if (silenced) {
      System.clearProperty(SLF4J_VERBOSITY);
    }
  }

  /**
   * Reaches OSHI's reader of one CPU. Its {@code SystemInfo} would start a process or load JNA, and
   * can be pointed at only one root for the life of the JVM.
   */
  private abstract static class OshiLinux extends LinuxCentralProcessor {
    private OshiLinux() {
      super(0);
    }

    static LogicalProcessor read(Path folder) {
      return getLogicalProcessorFromSyspath(
          folder.toString(), new HashSet<>(), null, new HashMap<>(), new HashMap<>());
    }
  }
}
