package dev.baton.thread.diagnostics;

import dev.baton.SchedulerMetrics;
import dev.baton.SchedulerMetrics.Delays;
import dev.baton.SchedulerMetrics.Group;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.Histogram;
import dev.baton.internal.SchedulerRegistry;
import dev.baton.resource.SchedulerProxy;
import dev.baton.thread.dispatch.ContextDriver;
import dev.baton.thread.dispatch.Dispatcher;
import dev.baton.thread.dispatch.HomeContext;
import dev.baton.thread.dispatch.Seat;
import dev.baton.thread.dispatch.WorkerContext;
import dev.baton.thread.dispatch.WorkerPool;
import dev.baton.thread.service.Watcher;
import dev.baton.thread.tasks.Intake;
import dev.baton.thread.timer.LazyTimers;
import dev.baton.thread.timer.SchedulerTimers;
import dev.baton.thread.watch.StallDetector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;

/** Sums the meters of a scheduler's seats and groups into {@link SchedulerMetrics}. */
public final class MetricsCollector {

  /** A scheduler that has a collector. */
  public interface Owner {
    MetricsCollector collector();
  }

  final Dispatcher dispatcher;
  final Intake intake;
  private final StallDetector stallDetector;
  private final LazyTimers lazyTimers;

  /** Weak, since a program may make a group for each request. Guarded by this. */
  private final Set<GroupQueues> groups = Collections.newSetFromMap(new WeakHashMap<>());

  public MetricsCollector(
      Dispatcher dispatcher, Intake intake, StallDetector stallDetector, LazyTimers lazyTimers) {
    this.dispatcher = dispatcher;
    this.intake = intake;
    this.stallDetector = stallDetector;
    this.lazyTimers = lazyTimers;
  }

  /** Those of every scheduler that has not terminated. */
  public static List<MetricsCollector> ofAllSchedulers() {
    return Watcher.schedulers().stream().map(each -> ((Owner) each).collector()).toList();
  }

  public void enrol(GroupQueues group) {
    synchronized (this) {
      groups.add(group);
    }
    SchedulerRegistry.announceGroup(dispatcher.scheduler, group.name());
  }

  synchronized List<GroupQueues> allGroups() {
    List<GroupQueues> all = new ArrayList<>(groups);
    all.addAll(dispatcher.rings.defaultGroups());
    return all;
  }

  public SchedulerMetrics take() {
    long chores = 0;
    long forks = 0;
    long localSteals = 0;
    long remoteSteals = 0;
    for (Seat seat : dispatcher.seats) {
      chores += seat.meter.chores;
      forks += seat.meter.forks;
      localSteals += seat.meter.localSteals;
      remoteSteals += seat.meter.remoteSteals;
    }
    for (WorkerContext context : dispatcher.pool.contexts) {
      HomeContext carried = context.carried;
      forks += (carried != null ? carried : context).uncountedForks();
    }
    ContextDriver.Counts contexts = dispatcher.driver.countContexts();
    intake.countArrivals();
    List<GroupQueues> all = allGroups();
    List<Group> byName = readGroups(all);
    SchedulerProxy proxy = dispatcher.proxy;
    WorkerPool pool = dispatcher.pool;

    SchedulerTimers timers = lazyTimers.ifMade();
    long revocations = stallDetector.revocations.get();
    return new Snapshot(
        chores,
        forks,
        localSteals,
        remoteSteals,
        dispatcher.parks.get(),
        pool.wakeUps.get(),
        byName.stream().mapToLong(Group::queuedTasks).sum(),
        all.stream().mapToInt(group -> group.heldTasks).sum(),
        proxy.active(),
        proxy.minConcurrency(),
        proxy.maxConcurrency(),
        proxy.weight(),
        proxy.coresLent(),
        proxy.coresBorrowed(),
        contexts.all(),
        contexts.blocked(),
        contexts.spare(),
        revocations,
        // A task whose virtual processor was revoked runs on without one when it wakes.
        proxy.overshoots() + dispatcher.rescues.get() + revocations,
        pool.limitHits.get(),
        timers == null ? Delays.none() : timers.lateness.read(),
        byName,
        timers == null
            ? List.of()
            : timers.loops().entrySet().stream()
                .<SchedulerMetrics.Loop>map(
                    loop -> new Snapshot.OfLoop(loop.getKey(), loop.getValue()))
                .toList());
  }

  private List<Group> readGroups(List<GroupQueues> all) {
    // Read before the seats, so that time which is charged meanwhile is not counted twice.
    Map<GroupQueues, Long> busy = new HashMap<>();
    all.forEach(group -> busy.put(group, group.meter.busyNanos()));
    long now = System.nanoTime();
    for (Seat seat : dispatcher.seats) {
      WorkerContext occupant = seat.occupant;
      if (occupant != null) {
        busy.merge(occupant.queues.group(), seat.meter.uncharged(now), Long::sum);
        seat.meter.sight(now);
      }
    }
    Map<String, Group> byName = new TreeMap<>();
    busy.forEach(
        (group, nanos) ->
            byName.merge(group.name(), read(group, nanos, now), MetricsCollector::sum));
    return List.copyOf(byName.values());
  }

  private static Group read(GroupQueues group, long busyNanos, long now) {
    long queued = group.queuedTasks();
    return new Snapshot.OfGroup(
        group.name(),
        queued,
        group.runnableContexts(),
        busyNanos,
        group.meter.queueDelay(),
        queued == 0 ? 0 : group.meter.waitingNanos(now));
  }

  private static Group sum(Group one, Group other) {
    return new Snapshot.OfGroup(
        one.name(),
        one.queuedTasks() + other.queuedTasks(),
        one.runnableContexts() + other.runnableContexts(),
        one.busyNanos() + other.busyNanos(),
        Histogram.sum(one.queueDelay(), other.queueDelay()),
        Math.max(one.waitingNanos(), other.waitingNanos()));
  }
}
