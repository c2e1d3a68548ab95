package dev.baton.resource;

import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler's way to the resource manager. The scheduler asks for one virtual processor at a
 * time, and releases each when it has no work for it or it is recalled. Any thread may call any
 * method; none but {@link #close} takes a lock.
 */
public final class SchedulerProxy implements AutoCloseable {
  /*
   * A released virtual processor stays here, idle, until another scheduler wants its core. So a
   * scheduler without rivals requests and releases by CAS alone.
   *
   * No request is missed, because each side writes before it reads, and all accesses are volatile:
   *  - request sets `requesting`, then looks for an idle processor; release makes one idle, then
   *    reads `requesting`.
   *  - request sets `requesting`, then reads `saturated`; a rebalancing clears `saturated`, then
   *    reads `requesting`.
   *  - release makes a processor idle, then reads `contended`; a rebalancing sets `contended`, then
   *    looks for idle processors.
   */

  /** As a preferred node: none. */
  public static final int ANY_NODE = -1;

  static final int NOT_PROBING = -2;

  record Limits(int min, int max) {}

  private final ResourceManager manager;
  private final Rebalancer rebalancer;
  private final SchedulerPolicy policy;
  private final SchedulerClient client;
  private final IdSet cpus;
  private final boolean masked;
  private final int priority;
  private final Topology topology;
  private final IdSet nodeIds;
  private final List<Integer> nodes;
  private final AtomicBoolean requesting = new AtomicBoolean();
  private final AtomicInteger active = new AtomicInteger();

  final Account account;

  // Written by the scheduler, read by rebalancings.
  volatile int preferredNode = ANY_NODE;
  volatile int probedNode = NOT_PROBING;
  volatile Limits limits;
  volatile int weight;
  volatile boolean closed;

  // Written by rebalancings, one at a time.
  volatile VirtualProcessor[] processors = new VirtualProcessor[0];
  volatile boolean saturated;
  volatile int capacity;
  volatile long overshoots;
  volatile long coresLent;
  volatile long coresBorrowed;

  SchedulerProxy(
      ResourceManager manager,
      Rebalancer rebalancer,
      SchedulerPolicy policy,
      SchedulerClient client,
      IdSet cpus,
      boolean masked) {
    this.manager = manager;
    this.rebalancer = rebalancer;
    this.policy = policy;
    this.client = client;
    this.cpus = cpus;
    this.masked = masked;
    this.priority =
        policy.contextPriority() == SchedulerPolicy.INHERIT_PRIORITY
            ? Thread.currentThread().getPriority()
            : policy.contextPriority();
    this.topology = manager.knownTopology();
    this.nodeIds = topology.nodesOf(cpus);
    this.nodes = List.copyOf(nodeIds);
    this.limits = new Limits(policy.minConcurrency(), policy.maxConcurrency());
    this.weight = policy.weight();
    this.account = new Account(this, topology);
  }

  /** The nodes that this scheduler could ever be granted, ascending. */
  public List<Integer> nodes() {
    return nodes;
  }

  /** The relative cost for one of its nodes' CPUs to reach another's memory; 10 is local. */
  public int distance(int nodeA, int nodeB) {
    return topology.distance(nodeA, nodeB);
  }

  /** The policy's context priority or, if that is inherited, the registering thread's. */
  public int priority() {
    return priority;
  }

  /**
   * Asks for one more virtual processor, unless a request is pending. One call of {@link
   * SchedulerClient#granted} answers it: at once if a core is free, and otherwise when one is
   * released or the scheduler's turn comes. At the scheduler's maximum it stays pending, for free.
   *
   * @param preferredNode where the work is, or {@link #ANY_NODE}
   */
  public void request(int preferredNode) {
    if (requesting.get() || closed) {
      return;
    }
    if (preferredNode >= 0 && nodes.size() > 1 && isIdleOnlyAwayFrom(preferredNode)) {
      probe(preferredNode);
    }
    this.preferredNode = preferredNode;
    if (requesting.compareAndSet(false, true) && !serveRequest() && !saturated) {
      rebalancer.rebalance(this);
    }
  }

  /** Cancels the pending request. Returns whether there was one; if so, no grant comes for it. */
  public boolean withdraw() {
    return requesting.get() && requesting.compareAndSet(true, false);
  }

  /** Whether a request is pending. */
  public boolean isRequesting() {
    return requesting.get();
  }

  /**
   * Returns a free virtual processor, or null. Recalls none but from a lower priority, leaves no
   * request and never waits, so while another thread rebalances it finds only this scheduler's own
   * idle ones. A thread whose priority Baton has lowered gets none, as it would run this
   * scheduler's work at that priority.
   */
  public @Nullable VirtualProcessor tryAcquire() {
    if (Priorities.isCallerLowered()) {
      return null;
    }
    VirtualProcessor processor = activate(ANY_NODE);
    if (processor == null && !saturated) {
      probe(ANY_NODE);
      processor = activate(ANY_NODE);
    }
    if (processor != null) {
      active.incrementAndGet();
      rebalancer.noteActivity();
    }
    return processor;
  }

  /**
   * Gives up a virtual processor. A pending request, of this scheduler or another, is served at
   * once, perhaps on the calling thread.
   *
   * @throws IllegalStateException if this scheduler does not hold it
   */
  public void release(VirtualProcessor processor) {
    boolean own = processor.belongsTo(this);
    boolean kept = own && processor.tryIdle();
    if (!kept && !(own && processor.tryAnswerRecall())) {
      throw new IllegalStateException(policy.name() + " does not hold " + processor);
    }
    active.decrementAndGet();
    if (!kept || (!serveRequest() && rebalancer.isContended())) {
      rebalancer.rebalance(/* answersRecall= */ !kept);
    }
  }

  /**
   * Changes the minimum and maximum concurrency. Virtual processors above it are recalled.
   *
   * @throws IllegalArgumentException if a policy could not hold these values
   */
  public void setLimits(int min, int max) {
    SchedulerPolicy checked = policy.toBuilder().minConcurrency(min).maxConcurrency(max).build();
    limits = new Limits(checked.minConcurrency(), checked.maxConcurrency());
    rebalancer.rebalanceAndWait(this);
  }

  /**
   * Changes the weight.
   *
   * @throws IllegalArgumentException if a policy could not hold this value
   */
  public void setWeight(int weight) {
    this.weight = policy.toBuilder().weight(weight).build().weight();
    rebalancer.rebalance(this);
  }

  /** The minimum concurrency as last set. */
  public int minConcurrency() {
    return limits.min();
  }

  /** The maximum concurrency as last set. */
  public int maxConcurrency() {
    return limits.max();
  }

  /** The weight as last set. */
  public int weight() {
    return weight;
  }

  /** The most virtual processors that the scheduler could hold now, if it had no rivals. */
  public int capacity() {
    return capacity;
  }

  /** How many virtual processors are granted and not released. */
  public int active() {
    return active.get();
  }

  /** How many grants went beyond the budget, because no core came back in time. */
  public long overshoots() {
    return overshoots;
  }

  /** How many times another scheduler took one of this one's idle cores. */
  public long coresLent() {
    return coresLent;
  }

  /** How many times this scheduler took another's idle core. */
  public long coresBorrowed() {
    return coresBorrowed;
  }

  /**
   * Returns a binding for the calling thread, a new worker, and rids it of any pinning that it
   * inherited from its creator. If the scheduler has a low priority, it lowers the thread for life.
   */
  public ThreadBinding newBinding() {
    return manager.newBinding(this);
  }

  /**
   * Gives everything back. Virtual processors still held read as recalled, count no longer, and may
   * yet be released. Later requests are ignored.
   */
  @Override
  public void close() {
    closed = true;
    withdraw();
    rebalancer.remove(this);
  }

  @Override
  public String toString() {
    return "SchedulerProxy[%s: %d of %d active%s]"
        .formatted(policy.name(), active(), capacity, isRequesting() ? ", requesting" : "");
  }

  SchedulerPolicy policy() {
    return policy;
  }

  SchedulerClient client() {
    return client;
  }

  /** The CPUs that the policy permits, allowed or not. */
  IdSet cpus() {
    return cpus;
  }

  /** Whether workers run chores under a narrowed CPU mask. */
  boolean isMasked() {
    return masked;
  }

  IdSet nodeIds() {
    return nodeIds;
  }

  /** Takes the pending request, if there is one, for a grant that the caller then owes. */
  boolean claimRequest() {
    if (!withdraw()) {
      return false;
    }
    active.incrementAndGet();
    rebalancer.noteActivity();
    return true;
  }

  /** Answers the pending request with an idle virtual processor. Returns whether it did. */
  boolean serveRequest() {
    while (requesting.get()) {
      VirtualProcessor processor = activate(preferredNode);
      if (processor == null) {
        return false;
      }
      if (claimRequest()) {
        client.granted(processor);
        return true;
      }
      // Withdrawn, or served by another thread. A rival may have seen this one active meanwhile.
      if ((!processor.tryIdle() && processor.tryAnswerRecall()) || rebalancer.isContended()) {
        rebalancer.rebalance();
      }
    }
    return false;
  }

  boolean hasIdleProcessor() {
    for (VirtualProcessor processor : processors) {
      if (processor.isIdle()) {
        return true;
      }
    }
    return false;
  }

  private @Nullable VirtualProcessor activate(int node) {
    VirtualProcessor[] candidates = processors;
    if (node >= 0) {
      for (VirtualProcessor processor : candidates) {
        if (processor.node() == node && processor.tryActivate()) {
          return processor;
        }
      }
    }
    for (VirtualProcessor processor : candidates) {
      if (processor.tryActivate()) {
        return processor;
      }
    }
    return null;
  }

  /** Whether a request would be answered from another node, though this one may have a core. */
  private boolean isIdleOnlyAwayFrom(int node) {
    boolean idleElsewhere = false;
    int heldThere = 0;
    for (VirtualProcessor processor : processors) {
      if (processor.node() != node) {
        idleElsewhere |= processor.isIdle();
      } else if (processor.isIdle()) {
        return false;
      } else {
        heldThere++;
      }
    }
    return idleElsewhere && heldThere < rebalancer.cpusOn(node) * policy.oversubscriptionFactor();
  }

  /** Tries to gain an idle virtual processor from a core that nobody is using. */
  private void probe(int node) {
    probedNode = node;
    rebalancer.rebalance(this);
  }
}
