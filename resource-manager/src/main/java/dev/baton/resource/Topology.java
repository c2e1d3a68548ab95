package dev.baton.resource;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A machine's online CPUs, with their cores, packages and NUMA nodes. Immutable. */
public final class Topology {
  /** The distance from a node to itself, as ACPI defines it. */
  public static final int LOCAL_DISTANCE = 10;

  /**
   * What a core is built for. On a machine whose cores are alike, all are {@code PERFORMANCE}.
   * Where the kernel names no kinds, a core below 85% of the highest capacity or top frequency is
   * an {@code EFFICIENCY} core.
   */
  public enum CoreKind {
    PERFORMANCE,
    EFFICIENCY
  }

  /**
   * A hardware thread.
   *
   * @param id the kernel's number
   * @param core a number that its SMT siblings share, and no other CPU of the machine
   * @param packageId the socket
   * @param node the kernel's number of its NUMA node
   */
  public record Cpu(int id, int core, int packageId, int node, CoreKind kind) {}

  /** A physical core, whose {@code cpus} are SMT siblings. */
  public record Core(int id, int packageId, int node, CoreKind kind, IdSet cpus) {}

  /**
   * A NUMA node. It may lack CPUs, or memory.
   *
   * @param memoryBytes its memory, or 0 if it has none or the system does not say
   * @param distances the relative cost of reaching each node's memory, by node number
   */
  public record Node(int id, IdSet cpus, long memoryBytes, Map<Integer, Integer> distances) {
    public Node {
      distances = Map.copyOf(distances);
    }
  }

  private final Map<Integer, Cpu> cpus = new TreeMap<>();
  private final Map<Integer, Node> nodes = new TreeMap<>();

  private Topology() {}

  /**
   * Returns a made-up machine.
   *
   * @throws IllegalArgumentException if it has no CPU, or CPUs and nodes disagree
   */
  public static Topology of(Collection<Cpu> cpus, Collection<Node> nodes) {
    Topology topology = new Topology();
    int listed = 0;
    for (Node node : nodes) {
      require(topology.nodes.put(node.id(), node) == null, "node ", node.id(), " is given twice");
      listed += node.cpus().size();
    }
    for (Cpu cpu : cpus) {
      require(topology.cpus.put(cpu.id(), cpu) == null, "CPU ", cpu.id(), " is given twice");
      boolean inNode = topology.node(cpu.node()).cpus().contains(cpu.id());
      require(inNode, "CPU ", cpu.id(), " is missing from its node");
    }
    require(listed == cpus.size(), "the nodes list ", listed, " CPUs, some of them unknown");
    require(listed > 0, "the machine has ", listed, " CPUs");
    return topology;
  }

  /** Returns a made-up machine whose nodes lie on a line, at distances 10, 20, 30 and so on. */
  public static Topology uniform(int nodes, int cpusPerNode) {
    require(nodes > 0, "nodes is ", nodes, "; allowed: 1 or more");
    require(cpusPerNode > 0, "cpusPerNode is ", cpusPerNode, "; allowed: 1 or more");
    long total = (long) nodes * cpusPerNode;
    require(total <= IdSet.MAX_ID, "the machine has ", total, " CPUs; allowed: " + IdSet.MAX_ID);
    List<Cpu> allCpus = new ArrayList<>();
    List<Node> allNodes = new ArrayList<>();
    for (int node = 0; node < nodes; node++) {
      BitSet ids = new BitSet();
      for (int id = node * cpusPerNode; id < (node + 1) * cpusPerNode; id++) {
        ids.set(id);
        allCpus.add(new Cpu(id, id, node, node, CoreKind.PERFORMANCE));
      }
      Map<Integer, Integer> distances = new HashMap<>();
      for (int other = 0; other < nodes; other++) {
        distances.put(other, LOCAL_DISTANCE * (1 + Math.abs(node - other)));
      }
      allNodes.add(new Node(node, new IdSet(ids), 0, distances));
    }
    return of(allCpus, allNodes);
  }

  /**
   * Reads a Linux machine from a copy of its files, where {@code root} holds {@code sys}.
   *
   * @throws IOException if the folder is no such copy
   */
  public static Topology read(Path root) throws IOException {
    return SysfsTopology.complete(root, SysfsTopology.readOutline(root));
  }

  /** The online CPUs, by number. */
  public List<Cpu> cpus() {
    return List.copyOf(cpus.values());
  }

  /** The numbers of the online CPUs. */
  public IdSet cpuIds() {
    return IdSet.copyOf(cpus.keySet());
  }

  /** Returns a CPU, or throws {@link IllegalArgumentException} if none online has that number. */
  public Cpu cpu(int id) {
    Cpu cpu = cpus.get(id);
    if (cpu == null) {
      throw new IllegalArgumentException("there is no CPU " + id + "; the CPUs are " + cpuIds());
    }
    return cpu;
  }

  /** The physical cores, in the order of their first CPUs. */
  public List<Core> cores() {
    Map<Integer, List<Integer>> siblings = new HashMap<>();
    for (Cpu cpu : cpus.values()) {
      siblings.computeIfAbsent(cpu.core(), core -> new ArrayList<>()).add(cpu.id());
    }
    List<Core> cores = new ArrayList<>();
    for (Cpu cpu : cpus.values()) {
      List<Integer> ids = siblings.remove(cpu.core());
      if (ids != null) {
        cores.add(new Core(cpu.core(), cpu.packageId(), cpu.node(), cpu.kind(), IdSet.copyOf(ids)));
      }
    }
    return List.copyOf(cores);
  }

  /** The packages' numbers, ascending. */
  public List<Integer> packages() {
    return cpus.values().stream().map(Cpu::packageId).distinct().sorted().toList();
  }

  /** Whether the machine has cores of both kinds. */
  public boolean isHybrid() {
    return cpus.values().stream().map(Cpu::kind).distinct().count() > 1;
  }

  /** Every node, by number; those with memory alone too. */
  public List<Node> nodes() {
    return List.copyOf(nodes.values());
  }

  /** Returns a node, or throws {@link IllegalArgumentException} if none has that number. */
  public Node node(int id) {
    Node node = nodes.get(id);
    if (node == null) {
      throw new IllegalArgumentException(
          "there is no node " + id + "; the nodes are " + IdSet.copyOf(nodes.keySet()));
    }
    return node;
  }

  /** Returns the nodes that hold any of the given CPUs. */
  public IdSet nodesOf(IdSet cpuIds) {
    BitSet ids = new BitSet();
    for (int id : cpuIds) {
      ids.set(cpu(id).node());
    }
    return new IdSet(ids);
  }

  /** The relative cost for the first node's CPUs to reach the second's memory; 10 is local. */
  public int distance(int nodeA, int nodeB) {
    int unstated = node(nodeB).id() == nodeA ? LOCAL_DISTANCE : 2 * LOCAL_DISTANCE;
    return node(nodeA).distances().getOrDefault(nodeB, unstated);
  }

  /** Returns the candidate nearest to a node: the node itself, if it is one. */
  public int nearest(int node, IdSet candidates) {
    if (candidates.contains(node)) {
      return node;
    }
    int nearest = candidates.iterator().next();
    for (int candidate : candidates) {
      if (distance(node, candidate) < distance(node, nearest)) {
        nearest = candidate;
      }
    }
    return nearest;
  }

  @Override
  public String toString() {
    return "Topology[CPUs " + cpuIds() + " on nodes " + nodesOf(cpuIds()) + "]";
  }

  private static void require(boolean holds, String before, long number, String after) {
    if (!holds) {
      throw new IllegalArgumentException(before + number + after);
    }
  }
}
