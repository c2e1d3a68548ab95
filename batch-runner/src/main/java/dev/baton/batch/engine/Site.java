package dev.baton.batch.engine;

import dev.baton.batch.BatchOptions;
import dev.baton.batch.placement.Demand;
import dev.baton.batch.placement.Machine;
import dev.baton.batch.placement.Placer;
import dev.baton.batch.spec.JobSpec;
import dev.baton.batch.spec.Settings;
import dev.baton.resource.Budget;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import java.util.Optional;

/** The machine that a run uses, and what its jobs ask of it. */
public final class Site {
  private final Settings options;
  private final Machine machine;
  private final Placer judge;
  private final int defaultCpus;
  private final boolean pins;
  private final boolean hasSeveralNodes;

  private Site(Settings options, Topology topology, Budget budget, int allocated, boolean list) {
    this.options = options;
    Machine allowed = Machine.of(topology, budget);
    // A cluster that counts CPUs without assigning them would see every runner pin to the first.
    pins = allocated >= allowed.cpuCount();
    machine = (options.smt() ? allowed : allowed.withoutSmt()).limitedTo(allocated);
    judge = newPlacer();
    hasSeveralNodes = topology.nodes().size() > 1;
    defaultCpus =
        options.cpus() > 0 || !list || options.slots() == 0
            ? Math.max(1, options.cpus())
            : machine.evenShare(options.slots());
  }

  /**
   * What the resource manager allows of this machine, within Slurm's allocation if there is one.
   *
   * @param list whether the jobs are all alike, so that {@code -j} can divide the CPUs among them
   */
  public static Site local(Settings options, boolean list) {
    ResourceManager manager = ResourceManager.shared();
    String allocated = System.getenv("SLURM_CPUS_ON_NODE");
    return new Site(
        options,
        manager.topology(),
        manager.budget(),
        allocated == null || !allocated.matches("[1-9]\\d{0,5}")
            ? Integer.MAX_VALUE
            : Integer.parseInt(allocated),
        list);
  }

  /** All of another machine. */
  public static Site of(Topology topology, Settings options, boolean list) {
    return new Site(options, topology, Budget.whole(topology), Integer.MAX_VALUE, list);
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
            job.node());
    Optional<String> obstacle = judge.obstacle(demand);
    if (obstacle.isPresent()) {
      throw job.refusal(obstacle.get());
    }
    return demand;
  }

  Placer newPlacer() {
    return new Placer(machine, options.layout(), options.slots());
  }

  boolean pins() {
    return pins;
  }

  /** With one node, preferring it says nothing, and is not worth a warning where it is denied. */
  boolean setsMemoryPolicy() {
    return pins && (hasSeveralNodes || options.memoryMode() != BatchOptions.MemoryMode.PREFERRED);
  }
}
