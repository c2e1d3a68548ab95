package dev.baton.resource;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Pins a thread to its virtual processor's CPU or node, and prefers the nearest memory. */
final class Pinning implements ThreadBinding {
  private static final AtomicBoolean warned = new AtomicBoolean();

  private final ResourceManager manager;
  private final boolean wholeNode;
  private int pinnedTo = -1;
  private @Nullable Budget pinnedUnder;
  private int memoryNode = -1;

  Pinning(ResourceManager manager, boolean wholeNode) {
    this.manager = manager;
    this.wholeNode = wholeNode;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A budget is replaced only when it differs.
  public void bind(VirtualProcessor processor) {
    Budget budget = manager.lastBudget();
    int target = wholeNode ? processor.physicalNode() : processor.cpu();
    if (target == pinnedTo && budget == pinnedUnder) {
      return;
    }
    pinnedTo = target;
    pinnedUnder = budget;
    Topology topology = manager.knownTopology();
    try {
      Affinity.setCpus(
          wholeNode ? topology.node(target).cpus().intersect(budget.cpus()) : IdSet.of(target));
    } catch (BindingException e) {
      // The cpuset has just shrunk. The virtual processor is recalled once that is noticed.
      pinnedTo = -1;
    }
    int nearest = topology.nearest(processor.physicalNode(), budget.memoryNodes());
    if (nearest != memoryNode) {
      memoryNode = nearest;
      preferMemory(nearest, budget);
    }
  }

  @Override
  public void steer(VirtualProcessor processor) {}

  private static void preferMemory(int node, Budget budget) {
    try {
      Affinity.setMemoryPolicy(MemoryPolicy.preferred(node));
    } catch (BindingException e) {
      if (budget.memoryNodes().size() > 1 && warned.compareAndSet(false, true)) {
        System.getLogger("dev.baton.resource")
            .log(
                System.Logger.Level.WARNING,
                "Workers are pinned, but keep the default memory policy: " + e.getMessage());
      }
    }
  }
}
