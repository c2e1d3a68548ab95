package dev.baton.resource;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.allocation.Demand;
import dev.baton.resource.allocation.Holding;
import dev.baton.resource.allocation.Machine;
import dev.baton.resource.allocation.Usage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One scheduler's leases and limits in cores. Only the thread that rebalances touches it. */
final class Account {
  final SchedulerProxy proxy;
  final Usage usage = new Usage();
  final Changes.Entry change = new Changes.Entry(this);

  // Where the roster has it: in a decision, in a waitlist, or neither.
  boolean entered;
  Waitlist.@Nullable Place place;

  private final Topology topology;
  private final int factor;
  private final boolean fixed;
  private final List<Lease> leases = new ArrayList<>();
  private final List<Lease> ended = new ArrayList<>();

  private @Nullable Machine machine;
  private SchedulerProxy.@Nullable Limits limits;
  private boolean[] usable = new boolean[0];
  private int minCores;
  private int maxCores;

  Account(SchedulerProxy proxy, Topology topology) {
    this.proxy = proxy;
    this.topology = topology;
    this.factor = proxy.policy().oversubscriptionFactor();
    this.fixed = !proxy.policy().progressFeedback();
  }

  /** The leases in the order in which {@link #describe} listed them. */
  Lease lease(int index) {
    return leases.get(index);
  }

  /** Whether the scheduler waits for something that another could give up. */
  boolean isHungry() {
    return (proxy.isRequesting() && !proxy.saturated) || usage.mayBeDisplaced();
  }

  @SuppressWarnings("ReferenceEquality") // Both are replaced only when they may differ.
  Demand describe(Machine current, int cores, long now, Notices notices) {
    if (current != machine || proxy.limits != limits) {
      applyLimits(current, now, notices);
    }
    dropEndedLeases();
    int most = Math.max(minCores, Math.min(maxCores, cores));
    // Written before `requesting` is read; see SchedulerProxy.
    proxy.saturated = leases.size() >= most;
    List<Holding> holdings = new ArrayList<>(leases.size());
    for (int i = 0; i < leases.size(); i++) {
      holdings.add(leases.get(i).describe(!fixed, now));
    }

    Demand.Want want = Demand.Want.NOTHING;
    int node = proxy.probedNode;
    if (node != SchedulerProxy.NOT_PROBING) {
      proxy.probedNode = SchedulerProxy.NOT_PROBING;
      want = Demand.Want.SPARE_CORE;
    }
    // A request beside an idle processor is about to be served by whoever caused the second.
    if ((fixed && leases.size() < minCores)
        || (proxy.isRequesting() && !proxy.hasIdleProcessor())) {
      want = Demand.Want.CORE;
      node = proxy.preferredNode;
    }
    return new Demand(
        minCores,
        most,
        proxy.weight,
        proxy.priority(),
        usable,
        holdings,
        want,
        current.nodeIndex(node));
  }

  /** Begins a lease, and answers the pending request with it if there still is one. */
  void grant(Machine current, int cpuIndex, long now, Notices notices) {
    dropEndedLeases();
    int width = proxy.capacity;
    for (int i = 0; i < leases.size(); i++) {
      width -= leases.get(i).width();
    }
    Lease lease = reuse(cpuIndex);
    if (lease == null) {
      lease = new Lease(proxy, cpuIndex, topology.cpu(current.cpuId(cpuIndex)), topology);
    }
    // Whatever takes memory comes first: a claimed request must be answered.
    Notices.Notice notice = notices.opened(proxy, lease.processors[0]);
    leases.add(lease);
    try {
      publish();
    } catch (OutOfMemoryError noRoom) {
      leases.remove(lease);
      throw noRoom;
    }
    VirtualProcessor first = lease.open(Math.max(1, Math.min(factor, width)), now);
    if (proxy.claimRequest()) {
      notice.kind = Notices.Kind.GRANTED;
    } else {
      first.tryIdle();
    }
  }

  void recallAll(long now, Notices notices) {
    for (int i = 0; i < leases.size(); i++) {
      leases.get(i).recall(now, notices);
    }
  }

  @SuppressWarnings("ReferenceEquality") // A machine is replaced only when the budget changes.
  private void applyLimits(Machine current, long now, Notices notices) {
    SchedulerProxy.Limits wanted = proxy.limits;
    usable = current.usableCpus(proxy.cpus());
    int reach = 0;
    for (boolean cpu : usable) {
      reach += cpu ? 1 : 0;
    }
    int natural = Math.min(wanted.max(), Math.min(reach, current.budget()) * factor);
    int least = wanted.min() == SchedulerPolicy.ALL ? natural : wanted.min();
    int capacity = Math.max(least, natural);
    // The last lease may be narrower than the others, so they are dealt afresh.
    boolean resized = factor > 1 && capacity != proxy.capacity;
    // A change of cpuset may have overwritten threads' masks, and a new grant pins them again.
    boolean unpinned = current != machine && proxy.isMasked();
    if (resized || unpinned) {
      recallAll(now, notices);
    }
    proxy.capacity = capacity;
    maxCores = (capacity + factor - 1) / factor;
    minCores = fixed ? maxCores : (least + factor - 1) / factor;
    machine = current;
    limits = wanted;
  }

  private void dropEndedLeases() {
    int before = leases.size();
    for (int i = before - 1; i >= 0; i--) {
      if (leases.get(i).isRecalled() && leases.get(i).hasEnded()) {
        ended.add(leases.remove(i));
      }
    }
    if (leases.size() < before) {
      publish();
    }
  }

  private @Nullable Lease reuse(int cpuIndex) {
    for (int i = ended.size() - 1; i >= 0; i--) {
      if (ended.get(i).cpuIndex == cpuIndex) {
        return ended.remove(i);
      }
    }
    return null;
  }

  /** Lists each core's first virtual processor before any core's second, to spread the load. */
  private void publish() {
    int count = leases.size();
    VirtualProcessor[] processors = new VirtualProcessor[count * factor];
    for (int i = 0; i < processors.length; i++) {
      processors[i] = leases.get(i % count).processors[i / count];
    }
    proxy.processors = processors;
  }
}
