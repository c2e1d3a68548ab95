import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SearchAlgorithm;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A search algorithm of the program's own: earliest deadline first among schedule groups. */
public class DeadlineSearch {
  /** Each group's tasks should start within its allowance. An unlisted group has none. */
  record EarliestDeadline(Map<String, Duration> allowances) implements SearchAlgorithm {
    @Override
    public <G extends Candidate> G choose(List<G> ready) {
      return Collections.min(ready, Comparator.comparingLong(this::nanosLeft));
    }

    private long nanosLeft(Candidate group) {
      Duration allowance = allowances.getOrDefault(group.name(), Duration.ZERO);
      return allowance.toNanos() - group.longestWaitNanos();
    }
  }

  public static void main(String[] arguments) {
    List<String> order = new CopyOnWriteArrayList<>();
    Map<String, Duration> allowances =
        Map.of("urgent", Duration.ofMillis(10), "bulk", Duration.ofMinutes(1));
    SchedulerPolicy policy =
        SchedulerPolicy.builder()
            .searchAlgorithm(new EarliestDeadline(allowances))
            .maxInFlight(1)
            .build();
    try (Scheduler scheduler = Scheduler.create(policy)) {
      ScheduleGroup bulk = scheduler.createGroup("bulk");
      ScheduleGroup urgent = scheduler.createGroup("urgent");
      // Queued by the only task that may be in flight, so that all four wait together.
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
