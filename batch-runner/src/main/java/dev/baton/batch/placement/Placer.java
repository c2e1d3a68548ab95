package dev.baton.batch.placement;

import dev.baton.batch.BatchOptions.Layout;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.units.Quantities;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides where jobs go. It looks at no clock and no real machine, so the same calls always give
 * the same answers. Not thread-safe.
 *
 * <p>A job stays inside one node if one can hold it, and otherwise spills into the next. A node
 * without memory borrows from the nearest.
 */
public final class Placer {
  private final Map<Integer, NodeLoad> nodes = new LinkedHashMap<>();
  private final Machine machine;
  private final Layout layout;
  private final int slots;
  private final boolean sharesCpus;
  private final long memoryLimit;
  private final BitSet usedSlots = new BitSet();
  private int busyCpus;
  private long usedMemory;
  private Allowance allowance = Allowance.alone(new BitSet());

  /**
   * Starts with an idle machine.
   *
   * @param slots the most jobs at once, or 0 for as many as fit; above the machine's CPU limit,
   *     jobs share CPUs
   */
  public Placer(Machine machine, Layout layout, int slots) {
    this.machine = machine;
    this.layout = layout;
    this.slots = slots == 0 ? machine.cpuLimit() : slots;
    sharesCpus = slots > machine.cpuLimit();
    machine.nodes().forEach(node -> nodes.put(node.id(), new NodeLoad(node)));
    for (Machine.Node node : machine.nodes()) {
      for (int id : node.nearest()) {
        if (node(id).memory > 0) {
          node(node.id()).memorySources.add(node(id));
        }
      }
    }
    memoryLimit = Math.min(machine.memoryLimit(), machine.memory());
  }

  /** Why {@code demand} would not fit even on the idle machine, if so. */
  public Optional<String> obstacle(Demand demand) {
    int cpus = machine.cpuLimit();
    if (demand.node() != JobSpec.ANY_NODE) {
      NodeLoad node = nodes.get(demand.node());
      if (node == null || node.cpuCount == 0) {
        List<Integer> usable =
            nodes.values().stream().filter(n -> n.cpuCount > 0).map(n -> n.id).toList();
        return Optional.of("needs node " + demand.node() + ", but the usable nodes are " + usable);
      }
      cpus = Math.min(cpus, node.cpuCount);
    }
    if (demand.cpus() > cpus) {
      String where = demand.node() == JobSpec.ANY_NODE ? "" : " on node " + demand.node();
      return Optional.of(
          "needs " + demand.cpus() + " CPUs, but at most " + cpus + " can be used" + where);
    } else if (demand.memory() > memoryLimit) {
      return Optional.of(
          "needs %s of memory, but at most %s can be used"
              .formatted(
                  Quantities.formatSize(demand.memory()), Quantities.formatSize(memoryLimit)));
    }
    return Optional.empty();
  }

  int cpuLimit() {
    return machine.cpuLimit();
  }

  /** Says what the rest of the host leaves to this runner, from now on. */
  public void allow(Allowance latest) {
    allowance = latest;
    setForeign(latest.taken());
  }

  private void setForeign(BitSet taken) {
    for (NodeLoad node : nodes.values()) {
      node.setForeign(
          taken, allowance.avoided(), allowance.memoryByNode().getOrDefault(node.id, 0L));
    }
  }

  /** How many CPUs a job with this demand would get now. */
  public int width(Demand demand) {
    return demand.elastic()
        ? (int) Math.max(1, Math.min(demand.cpus(), allowance.fairShare() / slots))
        : demand.cpus();
  }

  /** Whether other runners keep a job with this demand from its memory. */
  public boolean isDeniedMemory(Demand demand) {
    return demand.memory() > 0 && demand.memory() > allowance.memory() - usedMemory;
  }

  /** How many more jobs with this demand would fit if this runner were alone, at most. */
  public long roomFor(Demand demand) {
    long jobs = (long) slots - usedSlots.cardinality();
    jobs = sharesCpus ? jobs : Math.min(jobs, (machine.cpuLimit() - busyCpus) / width(demand));
    return demand.memory() == 0
        ? jobs
        : Math.min(jobs, (memoryLimit - usedMemory) / demand.memory());
  }

  /** Whether no job fits, whatever other runners do. */
  public boolean isFull() {
    return usedSlots.nextClearBit(0) >= slots || (!sharesCpus && busyCpus >= machine.cpuLimit());
  }

  /**
   * Places a job if there is room now.
   *
   * @param reserved a node to keep clear, or null
   */
  @Nullable Placement place(Demand asked, @Nullable NodeLoad reserved) {
    Demand demand = new Demand(width(asked), asked.memory(), asked.node());
    boolean within = busyCpus + demand.cpus() <= allowance.cpus();
    if (roomFor(asked) <= 0
        || isDeniedMemory(demand)
        || (!within && usedSlots.cardinality() >= allowance.jobs())) {
      return null;
    }
    Placement found = find(demand, reserved, false);
    if (found == null && !(allowance.taken().isEmpty() && allowance.memoryByNode().isEmpty())) {
      // Other runners owe this one an amount, not a place, so it cannot wait for a better one.
      setForeign(new BitSet());
      found = find(demand, reserved, true);
      setForeign(allowance.taken());
    }
    if (found == null) {
      return null;
    }
    boolean pinned = within || sharesCpus;
    for (int cpu : found.cpus()) {
      pinned &= !allowance.taken().get(cpu);
    }
    return new Placement(asked, found.slot(), found.cpus(), found.nodes(), found.memory(), pinned);
  }

  /**
   * Finds a place and occupies it.
   *
   * @param spills whether other nodes may make up for memory that other runners have promised
   */
  private @Nullable Placement find(Demand demand, @Nullable NodeLoad reserved, boolean spills) {
    List<NodeLoad> hosts = hostsFor(demand);
    boolean spans = hosts.isEmpty();
    if (spans) {
      nodes.values().stream().filter(node -> node.cpuCount > 0).forEach(hosts::add);
    }
    if (reserved != null) {
      hosts.removeIf(node -> node.home() == reserved.home());
    }
    List<NodeLoad> chosen = spans ? severalOf(hosts, demand) : oneOf(hosts, demand, spills);
    SortedMap<Integer, Long> memory =
        chosen.isEmpty() ? null : findMemory(demand, chosen, reserved);
    return memory == null ? null : occupy(demand, chosen, memory);
  }

  void release(Placement placement) {
    usedSlots.clear(placement.slot() - 1);
    busyCpus -= placement.cpus().size();
    usedMemory -= placement.demand().memory();
    for (int id : placement.nodes()) {
      node(id).release(placement.cpus());
    }
    for (Map.Entry<Integer, Long> share : placement.memory().entrySet()) {
      node(share.getKey()).freeMemory += share.getValue();
    }
  }

  /** The node to empty for {@code demand}, or null if emptying one might not be enough. */
  @Nullable NodeLoad nodeToClear(Demand demand) {
    boolean machineWide =
        sharesCpus
            || machine.cpuLimit() < machine.cpuCount()
            || (demand.memory() > 0 && memoryLimit < machine.memory());
    return machineWide
        ? null
        : hostsFor(demand).stream()
            .filter(node -> node.home().memory >= demand.memory())
            .max(Comparator.comparingInt(NodeLoad::freeCpus))
            .orElse(null);
  }

  /** The nodes that could hold the job alone when idle; with its memory too, if any can. */
  private List<NodeLoad> hostsFor(Demand demand) {
    List<NodeLoad> wideEnough = new ArrayList<>();
    List<NodeLoad> largeEnough = new ArrayList<>();
    for (NodeLoad node : nodes.values()) {
      if (node.cpuCount >= demand.cpus()
          && (demand.node() == JobSpec.ANY_NODE || demand.node() == node.id)) {
        wideEnough.add(node);
        if (node.home().memory >= demand.memory()) {
          largeEnough.add(node);
        }
      }
    }
    return largeEnough.isEmpty() ? wideEnough : largeEnough;
  }

  private List<NodeLoad> oneOf(List<NodeLoad> hosts, Demand demand, boolean spills) {
    NodeLoad best = null;
    for (NodeLoad node : hosts) {
      NodeLoad home = node.home();
      long free = Math.max(0, home.freeMemory + (spills ? home.foreignMemory : 0));
      boolean hasMemory = free >= demand.memory() || home.memory < demand.memory();
      boolean hasCpus = sharesCpus || node.freeCpus() >= demand.cpus();
      if (hasMemory && hasCpus && (best == null || cost(node, demand) < cost(best, demand))) {
        best = node;
      }
    }
    return best == null ? List.of() : List.of(best);
  }

  private double cost(NodeLoad node, Demand demand) {
    double busyShare = 1 - (double) (node.freeCpus() - node.avoidedCpus()) / node.cpuCount;
    if (layout == Layout.SPREAD || sharesCpus) {
      return busyShare;
    }
    // The tightest fit leaves room for wide jobs, but is not worth sharing a core or a CPU for.
    int sharing =
        node.freeCpus() - node.avoidedCpus() < demand.cpus()
            ? 2
            : node.cpusOnIdleCores() < demand.cpus() ? 1 : 0;
    return node.freeCpus() + sharing * machine.cpuCount();
  }

  /** The emptiest nodes, so that they are few, and among equals those near the first. */
  private List<NodeLoad> severalOf(List<NodeLoad> hosts, Demand demand) {
    Comparator<NodeLoad> emptiest = Comparator.comparingInt(node -> -node.freeCpus());
    hosts.stream()
        .min(emptiest)
        .ifPresent(
            first ->
                hosts.sort(emptiest.thenComparing(n -> first.memorySources.indexOf(n.home()))));
    int missing = demand.cpus();
    for (int count = 1; count <= hosts.size(); count++) {
      missing -= offer(hosts.get(count - 1));
      if (missing <= 0) {
        return hosts.subList(0, count);
      }
    }
    return List.of();
  }

  private int offer(NodeLoad node) {
    return sharesCpus ? node.cpuCount : Math.max(0, node.freeCpus());
  }

  /** Equal parts from the hosts' own memory, and what they lack from the nearest nodes. */
  private @Nullable SortedMap<Integer, Long> findMemory(
      Demand demand, List<NodeLoad> hosts, @Nullable NodeLoad reserved) {
    Set<NodeLoad> homes = new LinkedHashSet<>();
    hosts.forEach(node -> homes.add(node.home()));
    SortedMap<Integer, Long> shares = new TreeMap<>();
    long missing = demand.memory();
    for (NodeLoad home : homes) {
      long share = Math.max(0, Math.min(home.freeMemory, demand.memory() / homes.size()));
      shares.put(home.id, share);
      missing -= share;
    }
    homes.addAll(hosts.get(0).memorySources);
    for (NodeLoad source : homes) {
      long extra = Math.min(missing, source.freeMemory - shares.getOrDefault(source.id, 0L));
      if (extra > 0 && (reserved == null || source != reserved.home())) {
        shares.merge(source.id, extra, Long::sum);
        missing -= extra;
      }
    }
    return missing == 0 ? shares : null;
  }

  private Placement occupy(Demand demand, List<NodeLoad> hosts, SortedMap<Integer, Long> memory) {
    List<Integer> cpus = new ArrayList<>();
    List<Integer> ids = new ArrayList<>();
    for (NodeLoad node : hosts) {
      node.take(Math.min(demand.cpus() - cpus.size(), offer(node)), layout, cpus);
      ids.add(node.id);
    }
    cpus.sort(null);
    ids.sort(null);
    for (Map.Entry<Integer, Long> share : memory.entrySet()) {
      node(share.getKey()).freeMemory -= share.getValue();
    }
    int slot = usedSlots.nextClearBit(0);
    usedSlots.set(slot);
    busyCpus += cpus.size();
    usedMemory += demand.memory();
    return new Placement(demand, slot + 1, List.copyOf(cpus), List.copyOf(ids), memory, true);
  }

  private NodeLoad node(int id) {
    return Objects.requireNonNull(nodes.get(id));
  }
}
