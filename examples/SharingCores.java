import dev.baton.Scheduler;
import dev.baton.policy.Binding;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Affinity;
import dev.baton.resource.Budget;
import dev.baton.resource.IdSet;
import dev.baton.resource.ResourceManager;
import java.util.Optional;

/** Reads the budget of cores, changes a scheduler's share of it, and pins workers to a node. */
public class SharingCores {
  public static void main(String[] arguments) {
    Budget budget = ResourceManager.shared().budget();
    System.out.println(budget.count() + " cores, of CPUs " + budget.cpus());

    try (Scheduler reports = Scheduler.create(SchedulerPolicy.defaults())) {
      reports.setWeight(3); // Three times the CPU time of a busy scheduler of weight 1.
      reports.setConcurrencyLimits(1, 4); // One core whenever it has work, and at most four.
      if (reports.virtualProcessorCount() != Math.min(4, budget.count())) {
        throw new AssertionError("The maximum or the budget does not hold");
      }
    }

    Optional<String> obstacle = Affinity.obstacle();
    if (obstacle.isPresent()) {
      System.out.println(obstacle.get());
      return;
    }
    int node = ResourceManager.shared().topology().cpu(Affinity.currentCpu()).node();
    SchedulerPolicy pinned = SchedulerPolicy.builder().nodes(node).binding(Binding.NODE).build();
    try (Scheduler scheduler = Scheduler.create(pinned)) {
      IdSet cpus = scheduler.invoke(Affinity::cpus);
      System.out.println("A worker on node " + node + " may run on CPUs " + cpus);
      if (!cpus.minus(ResourceManager.shared().topology().node(node).cpus()).isEmpty()) {
        throw new AssertionError("The worker can leave its node");
      }
    }
  }
}
