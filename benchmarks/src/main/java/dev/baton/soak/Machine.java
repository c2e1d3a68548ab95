package dev.baton.soak;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.Topology;
import dev.baton.usermode.VirtualThreads;
import dev.baton.usermode.internal.MadeUpMachines;
import java.util.List;

/** What schedulers run on: this machine, or a made-up one with more virtual processors. */
final class Machine {
  private static final int MADE_UP_NODES = 4;

  final ResourceManager resources;
  final List<Integer> nodes;
  final boolean hasUserMode = VirtualThreads.obstacle().isEmpty();

  /** Zero processors stands for this machine. */
  Machine(int processors) {
    resources =
        processors == 0
            ? ResourceManager.shared()
            : ResourceManager.of(Topology.uniform(MADE_UP_NODES, processors / MADE_UP_NODES));
    nodes = List.copyOf(resources.topology().nodesOf(resources.budget().cpus()));
  }

  int cores() {
    return resources.budget().count();
  }

  Scheduler create(SchedulerPolicy policy) {
    return resources == ResourceManager.shared()
        ? Scheduler.create(policy)
        : MadeUpMachines.create(policy, resources);
  }

  @Override
  public String toString() {
    return "JDK %d, %d cores on %d nodes, %s"
        .formatted(
            Runtime.version().feature(),
            cores(),
            nodes.size(),
            hasUserMode ? "both kinds of scheduler" : "thread schedulers only");
  }
}
