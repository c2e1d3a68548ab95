package dev.baton.micrometer;

import static java.util.stream.Collectors.toMap;

import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.SchedulerMetrics.Group;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.DoubleSupplier;

/**
 * The meters of the schedulers of one name, and of their groups.
 *
 * <p>A registry may read a meter while it holds its own lock, so no meter is registered or removed
 * under this one.
 */
final class SchedulerMeters implements Series.Source {
  /** One snapshot serves all the meters of a scrape, whose cost would otherwise be quadratic. */
  private static final long FRESH_NANOS = 100_000_000;

  private static final SchedulerMetrics NOTHING_YET = new SchedulerMetrics() {};

  private final MeterRegistry registry;
  private final Series<SchedulerMetrics> own;
  private final Names<Series<Group>> groups;

  // Guarded by this.
  private final Map<Scheduler, SchedulerMetrics> latest = new WeakHashMap<>();
  private boolean stale = true;
  private long refreshedAt;

  SchedulerMeters(MeterRegistry registry, String name) {
    this.registry = registry;
    Tags tags = Tags.of("scheduler", name);
    own = Catalogue.ofScheduler(new Series<>(this, "baton.", tags));
    groups =
        new Names<>(
            group ->
                Catalogue.ofTasks(
                    new Series<Group>(this, "baton.group.", tags.and("group", group))));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the last snapshot.
  void add(Scheduler scheduler) {
    synchronized (this) {
      if (latest.putIfAbsent(scheduler, NOTHING_YET) != null) {
        return;
      }
      stale = true;
    }
    own.registerOnce(registry);
    scheduler.metrics().groups().forEach(group -> addGroup(group.name()));
    scheduler.termination().thenRun(() -> retire(scheduler));
  }

  void addGroup(String name) {
    groups.get(name).registerOnce(registry);
  }

  private synchronized void retire(Scheduler scheduler) {
    SchedulerMetrics before = latest.remove(scheduler);
    if (before != null) {
      count(before, scheduler.metrics());
      stale = true;
    }
  }

  @Override
  public synchronized double read(DoubleSupplier value) {
    if (stale || registry.config().clock().monotonicTime() - refreshedAt >= FRESH_NANOS) {
      own.clearGauges();
      groups.all().forEach(Series::clearGauges);
      latest.replaceAll(
          (scheduler, before) -> scheduler == null ? before : count(before, scheduler.metrics()));
      stale = false;
      refreshedAt = registry.config().clock().monotonicTime();
    }
    return value.getAsDouble();
  }

  private SchedulerMetrics count(SchedulerMetrics before, SchedulerMetrics now) {
    own.add(before, now);
    Map<String, Group> earlier =
        before.groups().stream().collect(toMap(Group::name, group -> group));
    now.groups().forEach(group -> groups.get(group.name()).add(earlier.get(group.name()), group));
    return now;
  }

  void removeMeters() {
    own.removeFrom(registry);
    groups.all().forEach(series -> series.removeFrom(registry));
  }
}
