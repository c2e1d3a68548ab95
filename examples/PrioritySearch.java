import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SearchAlgorithm;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A search algorithm of the program's own: strict priority among schedule groups. */
public class PrioritySearch {
  /** Serves a group only while none earlier in the list has work. Unlisted groups go first. */
  record StrictPriority(List<String> names) implements SearchAlgorithm {
    @Override
    public <G extends Candidate> G choose(List<G> ready) {
      return Collections.min(ready, Comparator.comparing(group -> names.indexOf(group.name())));
    }
  }

  public static void main(String[] arguments) {
    List<String> order = new CopyOnWriteArrayList<>();
    SchedulerPolicy policy =
        SchedulerPolicy.builder()
            .searchAlgorithm(new StrictPriority(List.of("urgent", "bulk")))
            .maxConcurrency(1)
            .build();
    try (Scheduler scheduler = Scheduler.create(policy)) {
      ScheduleGroup bulk = scheduler.createGroup("bulk");
      ScheduleGroup urgent = scheduler.createGroup("urgent");
      // Queued by a task that holds the only virtual processor, so that all four wait together.
      scheduler.invoke(
          () -> {
            for (ScheduleGroup group : List.of(bulk, urgent, bulk, urgent)) {
              group.execute(() -> order.add(group.name()));
            }
            return null;
          });
    }
    System.out.println(order);
    if (!order.equals(List.of("urgent", "urgent", "bulk", "bulk"))) {
      throw new AssertionError("Bulk work overtook urgent work");
    }
  }
}
