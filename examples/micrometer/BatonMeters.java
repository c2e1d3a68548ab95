import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.policy.SchedulerPolicy;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.function.ToDoubleFunction;

/** Shows a scheduler's metrics in Micrometer. Needs io.micrometer:micrometer-core. */
public class BatonMeters {
  private final MeterRegistry registry;
  private final Scheduler scheduler;
  private final Tags tags;

  BatonMeters(MeterRegistry registry, Scheduler scheduler) {
    this.registry = registry;
    this.scheduler = scheduler;
    tags = Tags.of("scheduler", scheduler.policy().name());
    counter("baton.tasks.run", SchedulerMetrics::tasksRun);
    counter("baton.steals", metrics -> metrics.localSteals() + metrics.remoteSteals());
    counter("baton.parks", SchedulerMetrics::parks);
    counter("baton.overshoots", SchedulerMetrics::overshoots);
    gauge("baton.tasks.queued", SchedulerMetrics::queuedTasks);
    gauge("baton.cores.held", SchedulerMetrics::activeProcessors);
    gauge("baton.contexts.blocked", SchedulerMetrics::blockedContexts);
  }

  private void counter(String name, ToDoubleFunction<SchedulerMetrics> value) {
    FunctionCounter.builder(name, scheduler, source -> value.applyAsDouble(source.metrics()))
        .tags(tags)
        .register(registry);
  }

  private void gauge(String name, ToDoubleFunction<SchedulerMetrics> value) {
    Gauge.builder(name, scheduler, source -> value.applyAsDouble(source.metrics()))
        .tags(tags)
        .register(registry);
  }

  /** Micrometer holds the group weakly, so its meters last as long as the program uses it. */
  void add(ScheduleGroup group) {
    Tags both = tags.and("group", group.name());
    FunctionCounter.builder("baton.group.busy", group, source -> read(source).busyNanos() / 1e9)
        .baseUnit("seconds")
        .tags(both)
        .register(registry);
    FunctionTimer.builder(
            "baton.group.queue.delay",
            group,
            source -> read(source).queueDelay().count(),
            source -> read(source).queueDelay().totalNanos(),
            NANOSECONDS)
        .tags(both)
        .register(registry);
  }

  private SchedulerMetrics.Group read(ScheduleGroup group) {
    return scheduler.metrics().group(group.name()).orElseThrow();
  }

  public static void main(String[] args) {
    SimpleMeterRegistry registry = new SimpleMeterRegistry();
    Scheduler scheduler = Scheduler.create(SchedulerPolicy.builder().name("shop").build());
    ScheduleGroup orders = scheduler.createGroup("orders");
    new BatonMeters(registry, scheduler).add(orders);
    for (int order = 0; order < 100; order++) {
      orders.execute(() -> {});
    }
    scheduler.close();

    System.out.println(registry.getMetersAsString());
    double run = registry.get("baton.tasks.run").functionCounter().count();
    double samples = registry.get("baton.group.queue.delay").functionTimer().count();
    if (run != 100 || samples == 0) {
      throw new AssertionError(run + " tasks and " + samples + " samples in " + orders.name());
    }
  }
}
