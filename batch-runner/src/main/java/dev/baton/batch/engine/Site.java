package dev.baton.batch.engine;

import dev.baton.batch.BatchException;
import dev.baton.batch.BatchOptions;
import dev.baton.batch.placement.Demand;
import dev.baton.batch.placement.Machine;
import dev.baton.batch.placement.Placement;
import dev.baton.batch.placement.Placer;
import dev.baton.batch.sharing.Enclosure;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.spec.Settings;
import dev.baton.batch.system.Host;
import dev.baton.batch.units.Quantities;
import dev.baton.resource.Budget;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** The machine that a run uses, and what its jobs ask of it. */
public final class Site {
  private final Settings options;
  private final Machine machine;
  private final Placer judge;
  private final int defaultCpus;
  private final boolean pins;
  private final boolean list;
  private final boolean hasSeveralNodes;

  private Site(Settings options, Topology topology, Machine allowed, int allocated, boolean list) {
    this.options = options;
    this.list = list;
    // A cluster that counts CPUs without assigning them would see every runner pin to the first.
    pins = options.pin() && allocated >= allowed.cpuCount();
    machine = (options.smt() ? allowed : allowed.withoutSmt()).limitedTo(allocated);
    judge = newPlacer();
    hasSeveralNodes = topology.nodes().size() > 1;
    defaultCpus =
        options.cpus() > 0 || !list || options.slots() == 0
            ? Math.max(1, options.cpus())
            : machine.evenShare(options.slots());
  }

  /**
   * What the resource manager allows of this machine, within the job or the Slurm allocation around
   * this runner.
   *
   * @param list whether the jobs are all alike, so that {@code -j} can divide the CPUs among them
   */
  public static Site local(Settings options, boolean list) {
    ResourceManager manager = ResourceManager.shared();
    Machine machine = Machine.of(manager.topology(), manager.budget());
    if (manager.topology().nodes().stream().allMatch(node -> node.memoryBytes() <= 0)) {
      // OSHI could not be asked, or a sandbox hides the sizes.
      machine = machine.withMemoryLimit(Host.totalMemory());
    }
    if (options.freeMemory() > 0
        && options.shards() == 0
        && options.freeMemory() >= Host.totalMemory()) {
      throw new BatchException(
          "--memfree would wait for ever: this machine has "
              + Quantities.formatSize(Host.totalMemory()));
    }
    return new Site(options, manager.topology(), machine, Enclosure.cpuLimit(), list);
  }

  /** All of another machine. */
  public static Site of(Topology topology, Settings options, boolean list) {
    return new Site(
        options, topology, Machine.of(topology, Budget.whole(topology)), Integer.MAX_VALUE, list);
  }

  public Machine machine() {
    return machine;
  }

  /** What {@code job} asks for. Throws if that can never fit. */
  public Demand demand(JobSpec job) {
    Demand demand =
        new Demand(
            job.cpus() > 0 ? job.cpus() : defaultCpus,
            job.memory() > 0 ? job.memory() : options.memory(),
            job.node(),
            job.cpus() == 0 && options.cpus() == 0 && defaultCpus > 1);
    if (job.node() != JobSpec.ANY_NODE && !options.pin()) {
      throw job.refusal("names a NUMA node, which --no-pin cannot keep it on");
    }
    Optional<String> obstacle = judge.obstacle(demand);
    if (obstacle.isPresent()) {
      throw job.refusal(obstacle.get());
    }
    return demand;
  }

  Placer newPlacer() {
    return new Placer(machine, options.layout(), options.slots());
  }

  boolean isList() {
    return list;
  }

  /** The CPUs that a job may run on. */
  BitSet cpusOf(Placement placement) {
    if (!placement.pinned()) {
      return unpinnedCpusOf(placement);
    }
    BitSet cpus = new BitSet();
    placement.cpus().forEach(cpus::set);
    return cpus;
  }

  /** Those that it may run on if it has none of its own. */
  BitSet unpinnedCpusOf(Placement placement) {
    List<Machine.Node> nodes =
        machine.nodes().stream()
            .filter(node -> !staysOnNodes(placement) || placement.nodes().contains(node.id()))
            .toList();
    return new Machine(nodes, 0, 0).cpus();
  }

  /** Whether the user has tied a job to its nodes. */
  boolean staysOnNodes(Placement placement) {
    return placement.demand().node() != JobSpec.ANY_NODE
        || options.memoryMode() != BatchOptions.MemoryMode.PREFERRED;
  }

  boolean pins() {
    return pins;
  }

  /** With one node, preferring it says nothing, and is not worth a warning where it is denied. */
  boolean setsMemoryPolicy() {
    return pins && (hasSeveralNodes || options.memoryMode() != BatchOptions.MemoryMode.PREFERRED);
  }
}
