package dev.baton.micrometer;

import dev.baton.Scheduler;
import dev.baton.internal.SchedulerRegistry;
import io.micrometer.core.instrument.MeterRegistry;

/** The meters in one registry. Micrometer holds their values weakly, and this keeps them. */
final class Binding implements SchedulerRegistry.Observer {
  private final Names<SchedulerMeters> byName;

  Binding(MeterRegistry registry) {
    byName = new Names<>(name -> new SchedulerMeters(registry, name));
  }

  @Override
  public void schedulerCreated(Scheduler scheduler) {
    byName.get(scheduler.policy().name()).add(scheduler);
  }

  @Override
  public void groupCreated(Scheduler scheduler, String group) {
    byName.get(scheduler.policy().name()).addGroup(group);
  }

  void removeMeters() {
    byName.all().forEach(SchedulerMeters::removeMeters);
  }
}
