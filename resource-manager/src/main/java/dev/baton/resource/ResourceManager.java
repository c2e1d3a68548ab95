package dev.baton.resource;

import static java.util.Objects.requireNonNull;

import dev.baton.policy.Binding;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.allocation.Allocator;
import dev.baton.resource.kernel.KernelFiles;
import dev.baton.resource.threads.KernelInheritance;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Owns the cores that the process may use, and shares them among schedulers. */
public final class ResourceManager {
  /** How long a reading of the budget is trusted. */
  static final long BUDGET_LIFETIME_NANOS = 250_000_000;

  /** Null for a made-up machine. */
  private final @Nullable TopologySource source;

  private final @Nullable BudgetReader budgetReader;
  private final boolean binds;
  private final LongSupplier clock;
  private final Rebalancer rebalancer;
  private final AtomicBoolean refreshing = new AtomicBoolean();

  /** Where the search for a free CPU begins under a quota, so that processes choose differently. */
  private final int rotation = (int) (System.nanoTime() >>> 10) & Integer.MAX_VALUE;

  /** The outline, until someone needs the full topology. */
  private volatile Topology topology;

  private volatile Budget budget;
  private volatile long budgetReadAt;

  /** An outside thread's claim on the budget. */
  public interface Subscription extends AutoCloseable {
    /** Ends the claim. Further calls do nothing. */
    @Override
    void close();
  }

  /** With a clock of its own, a test makes the ticks as well. */
  ResourceManager(
      Topology topology,
      @Nullable BudgetReader budgetReader,
      boolean binds,
      @Nullable LongSupplier testClock) {
    this(topology, null, budgetReader, binds, testClock);
  }

  /** The manager of the machine whose files are under a root. */
  ResourceManager(Path root, boolean binds) {
    this(new TopologySource(root), new BudgetReader(root), binds);
  }

  private ResourceManager(TopologySource source, BudgetReader budgetReader, boolean binds) {
    this(source.outline, source, budgetReader, binds, null);
  }

  private ResourceManager(
      Topology topology,
      @Nullable TopologySource source,
      @Nullable BudgetReader budgetReader,
      boolean binds,
      @Nullable LongSupplier testClock) {
    this.topology = topology;
    this.source = source;
    this.budgetReader = budgetReader;
    this.binds = binds;
    this.clock = testClock == null ? new SystemClock() : testClock;
    this.budget = budgetReader == null ? Budget.whole(topology) : budgetReader.read(topology);
    this.budgetReadAt = clock.getAsLong();
    this.rebalancer =
        new Rebalancer(
            Machines.of(topology, budget, rotation), new Monitor(this, testClock == null), clock);
    loadSlowPaths();
  }

  /** Returns the manager of this process, which all schedulers share unless told otherwise. */
  public static ResourceManager shared() {
    return Shared.INSTANCE;
  }

  /**
   * Returns a new manager of all of a made-up machine, for tests and dry runs. It binds nothing.
   */
  public static ResourceManager of(Topology topology) {
    return new ResourceManager(topology, null, false, null);
  }

  /**
   * The whole machine, with the CPUs that this process may not use. The first call may read it,
   * which outside Linux loads OSHI.
   */
  @SuppressWarnings("ReferenceEquality") // The source gives the same object each time.
  public Topology topology() {
    Topology full = source == null ? topology : source.full();
    if (topology != full) {
      topology = full;
      readBudget();
      updateMachine();
    }
    return full;
  }

  /** What the process may use, as of a quarter of a second ago at most. */
  public Budget budget() {
    refreshBudget();
    return budget;
  }

  /** How much the kernel has paused this process's cgroups for exceeding their quotas. */
  public Budget.Throttling throttling() {
    return budgetReader == null ? new Budget.Throttling(0, 0) : budgetReader.throttling();
  }

  /**
   * Admits a scheduler. It holds nothing until it asks, unless its allocation is fixed.
   *
   * @throws IllegalArgumentException if the policy names a node or CPU that cannot be used
   * @throws BindingException if the policy asks for pinning, and threads cannot be pinned
   */
  public SchedulerProxy register(SchedulerPolicy policy, SchedulerClient client) {
    requireNonNull(client, "client");
    if (pins(policy.binding()) || !policy.nodes().isEmpty() || !policy.cpus().isEmpty()) {
      Topology unused = topology(); // Placed threads must be on the right cores from the start.
    }
    IdSet cpus = cpusOf(policy);
    if (binds && pins(policy.binding())) {
      Optional<String> obstacle = Affinity.obstacle();
      if (obstacle.isPresent()) {
        throw new BindingException(
            "binding " + policy.binding() + " cannot be had: " + obstacle.get());
      }
    }
    // Loads JNA if it is needed, so that no worker or rebalancing has to.
    boolean masked = pins(policy.binding()) || canFence(policy.binding(), cpus);
    refreshBudget();
    SchedulerProxy proxy = new SchedulerProxy(this, rebalancer, policy, client, cpus, masked);
    boolean unused = lowers(proxy); // Likewise.
    rebalancer.add(proxy);
    return proxy;
  }

  /**
   * Checks that work can run on a node.
   *
   * @throws IllegalArgumentException if it cannot, listing the nodes where it can
   */
  public void checkNode(int node) {
    IdSet allowed = topology().nodesOf(budget().cpus());
    if (allowed.contains(node)) {
      return;
    }
    String fault = "does not exist";
    for (Topology.Node known : topology.nodes()) {
      if (known.id() == node) {
        fault = known.cpus().isEmpty() ? "has no CPU" : "has no CPU that this process may use";
      }
    }
    throw new IllegalArgumentException("node " + node + " " + fault + "; allowed: " + allowed);
  }

  /**
   * Counts the calling thread against the budget until the result is closed: schedulers get one
   * core fewer, though never none.
   */
  public Subscription subscribeCurrentThread() {
    AtomicBoolean open = new AtomicBoolean(true);
    rebalancer.addSubscribers(1);
    return () -> {
      if (open.getAndSet(false)) {
        rebalancer.addSubscribers(-1);
      }
    };
  }

  Rebalancer rebalancer() {
    return rebalancer;
  }

  /** As much of the topology as has been read. */
  Topology knownTopology() {
    return topology;
  }

  /** Reads the rest of the topology if the choice of nodes could gain by it. For the monitor. */
  void completeTopology() {
    if (topology.nodes().size() > 1) {
      Topology unused = topology();
    }
  }

  /** The budget without a look at the kernel. The same object until its CPUs or nodes change. */
  Budget lastBudget() {
    return budget;
  }

  /** Reads the budget again if the last reading is old. */
  void refreshBudget() {
    refreshBudget(BUDGET_LIFETIME_NANOS);
  }

  void refreshBudget(long lifetimeNanos) {
    long now = clock.getAsLong();
    if (budgetReader == null
        || now - budgetReadAt < lifetimeNanos
        || !refreshing.compareAndSet(false, true)) {
      return;
    }
    try {
      budgetReadAt = now;
      if (readBudget()) {
        updateMachine();
      }
    } finally {
      refreshing.set(false);
    }
  }

  /** Returns whether the cores have changed. The lock keeps an older reading from coming last. */
  private synchronized boolean readBudget() {
    Budget before = budget;
    Budget after = budgetReader == null ? before : budgetReader.read(topology);
    boolean coresChanged = after.count() != before.count() || !after.cpus().equals(before.cpus());
    if (coresChanged || !sameOtherwise(before, after)) {
      budget = after;
    }
    return coresChanged;
  }

  /** Takes no lock, as it calls schedulers. Of several callers, the last to write rechecks. */
  @SuppressWarnings("ReferenceEquality") // Both are replaced only when they differ.
  private void updateMachine() {
    Budget described;
    Topology shape;
    do {
      described = budget;
      shape = topology;
      rebalancer.setMachine(Machines.of(shape, described, rotation));
    } while (described != budget || shape != topology);
  }

  ThreadBinding newBinding(SchedulerProxy proxy) {
    Binding binding = proxy.policy().binding();
    if (lowers(proxy)) {
      Priorities.lowerTo(proxy.priority());
    }
    if (!binds) {
      return Unbound.INSTANCE;
    } else if (pins(binding)) {
      return new Pinning(this, binding == Binding.NODE);
    }
    KernelInheritance.shedBinding();
    if (binding == Binding.NONE) {
      return Unbound.INSTANCE;
    }
    return proxy.isMasked() ? new Fence(this, proxy.cpus()) : new Steering(this);
  }

  private IdSet cpusOf(SchedulerPolicy policy) {
    IdSet cpus = policy.nodes().isEmpty() ? topology.cpuIds() : IdSet.of();
    for (int node : policy.nodes()) {
      checkNode(node);
      cpus = cpus.union(topology.node(node).cpus());
    }
    if (policy.cpus().isEmpty()) {
      return cpus;
    }
    IdSet allowed = cpus.intersect(budget().cpus());
    for (int cpu : policy.cpus()) {
      if (!allowed.contains(cpu)) {
        throw new IllegalArgumentException("CPU " + cpu + " cannot be used; allowed: " + allowed);
      }
    }
    return IdSet.copyOf(policy.cpus());
  }

  private boolean lowers(SchedulerProxy proxy) {
    return binds && Priorities.canLowerTo(proxy.priority());
  }

  private boolean canFence(Binding binding, IdSet cpus) {
    return binds
        && binding == Binding.AUTO
        && cpus.size() < topology.cpus().size()
        && NativeAccess.isSilent()
        && Affinity.obstacle().isEmpty();
  }

  private static boolean pins(Binding binding) {
    return binding == Binding.NODE || binding == Binding.CORE;
  }

  /** Spelled out, because linking a record's {@code equals} takes tens of milliseconds. */
  private static boolean sameOtherwise(Budget a, Budget b) {
    return a.limit() == b.limit()
        && a.cpuset().equals(b.cpuset())
        && a.memoryNodes().equals(b.memoryNodes())
        && a.quota().equals(b.quota())
        && a.memoryLimit().equals(b.memoryLimit())
        && a.pidLimit().equals(b.pidLimit());
  }

  /** A request may come on a nearly full stack, where a class could fail to load for good. */
  private static void loadSlowPaths() {
    Allocator.load();
    Class<?>[] classes = {
      Lease.class,
      Priorities.class,
      KernelInheritance.class,
      Waitlist.class,
      Waitlist.Place.class,
      Waitlist.Order.class,
      VirtualProcessor.class,
      Notices.Notice.class,
      Notices.Kind.class,
      NativeAccess.class,
      NativeAccess.BackgroundLoad.class
    };
    try {
      for (Class<?> type : classes) {
        MethodHandles.lookup().ensureInitialized(type);
      }
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  private static final class SystemClock implements LongSupplier {
    @Override
    public long getAsLong() {
      return System.nanoTime();
    }
  }

  private static final class Shared {
    static final ResourceManager INSTANCE =
        new ResourceManager(KernelFiles.ROOT, /* binds= */ true);
  }
}
