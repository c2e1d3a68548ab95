package dev.baton.resource;

import org.jspecify.annotations.Nullable;

/** Keeps a steered thread within the nodes or CPUs that its policy names, and free among them. */
final class Fence implements ThreadBinding {
  private final ResourceManager manager;
  private final IdSet permitted;
  private final Steering steering;
  private @Nullable Budget fencedUnder;

  Fence(ResourceManager manager, IdSet permitted) {
    this.manager = manager;
    this.permitted = permitted;
    this.steering = new Steering(manager);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A budget is replaced only when it differs.
  public void bind(VirtualProcessor processor) {
    steering.bind(processor);
    Budget budget = manager.lastBudget();
    if (budget != fencedUnder) {
      fencedUnder = budget;
      IdSet cpus = permitted.intersect(budget.cpus());
      try {
        Affinity.setCpus(cpus.isEmpty() ? budget.cpus() : cpus);
      } catch (BindingException e) {
        // The cpuset has just shrunk. The virtual processor is recalled once that is noticed.
      }
    }
  }

  @Override
  public void steer(VirtualProcessor processor) {
    steering.steer(processor);
  }
}
