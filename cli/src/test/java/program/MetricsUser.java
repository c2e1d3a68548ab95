package program;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;

/** A user's program that reads a scheduler's metrics. */
public final class MetricsUser {
  private MetricsUser() {}

  public static void main(String[] args) {
    Scheduler scheduler = Scheduler.create(SchedulerPolicy.defaults());
    for (int task = 0; task < 100; task++) {
      scheduler.execute(() -> {});
    }
    scheduler.close();
    System.out.println(scheduler.metrics().tasksRun() + " tasks");
  }
}
