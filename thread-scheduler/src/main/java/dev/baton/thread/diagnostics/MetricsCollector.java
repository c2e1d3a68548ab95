package dev.baton.thread.diagnostics;

import dev.baton.ScheduleGroup;
import dev.baton.SchedulerMetrics;
import dev.baton.SchedulerMetrics.Delays;
import dev.baton.SchedulerMetrics.Group;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.SchedulerRegistry;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.kernel.CpuClock;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sums the meters of a scheduler's seats and groups into {@link SchedulerMetrics}. */
public final class MetricsCollector {

  /** A scheduler that has a collector. */
  public interface Owner {
    MetricsCollector collector();
  }

  final Dispatcher dispatcher;
  final Intake intake;

  private final LazyTimers lazyTimers;

  private final GroupAccounts accounts = new GroupAccounts();

  public MetricsCollector(Dispatcher dispatcher, Intake intake, LazyTimers lazyTimers) {
    this.dispatcher = dispatcher;
    this.intake = intake;

    this.lazyTimers = lazyTimers;
    for (GroupQueues group : dispatcher.rings.defaultGroups()) {
      accounts.add(group);
    }
  }

  /** Those of every scheduler that has not terminated. */
  public static List<MetricsCollector> ofAllSchedulers() {
    return Watcher.schedulers().stream().map(each -> ((Owner) each).collector()).toList();
  }

  public void enrol(GroupQueues group) {
    accounts.add(group);
    SchedulerRegistry.announceGroup(dispatcher.scheduler, group.name());
  }

  List<GroupQueues> allGroups() {
    return accounts.groups();
  }

  public List<ScheduleGroup> programsGroups() {
    return allGroups().stream()
        .map(group -> group.owner)
        .filter(ScheduleGroup.class::isInstance)
        .map(ScheduleGroup.class::cast)
        .toList();
  }

  /** Counts an exception of the calling task's, or of the scheduler's if the caller is no task. */
  public void countFailure() {
    try {
      intake.meterOf(intake.callersGroup()).failed.incrementAndGet();
    } catch (OutOfMemoryError noRoom) {
      // A thread's context is made on first use. The report matters more than the count.
    }
  }

  public SchedulerMetrics take() {
    CpuClock.makeExact();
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
    GroupAccounts.Reading groups = accounts.read(this::readSeats);
    Group total = groups.total();
    SchedulerProxy proxy = dispatcher.proxy;
    WorkerPool pool = dispatcher.pool;

    SchedulerTimers timers = lazyTimers.ifMade();
    long revocations = dispatcher.revoker.revocations.get();
    return new Snapshot(
        chores,
        forks,
        localSteals,
        remoteSteals,
        dispatcher.parks.get(),
        pool.wakeUps.get(),
        total.queuedTasks(),
        total.waitingNanos(),
        total.runnableContexts(),
        total.busyNanos(),
        total.tasksRejected(),
        total.tasksFailed(),
        total.tasksCancelled(),
        total.queueDelay(),
        total.runTime(),
        allGroups().stream().mapToInt(group -> group.heldTasks).sum(),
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
        groups.byName(),
        timers == null ? List.of() : timers.loops());
  }

  /** The busy time that the seats have yet to charge to each group. */
  private Map<GroupQueues, Long> readSeats() {
    Map<GroupQueues, Long> busy = new HashMap<>();
    long now = System.nanoTime();
    for (Seat seat : dispatcher.seats) {
      WorkerContext occupant = seat.occupant;
      if (occupant != null) {
        long nanos = occupant.busyTime.soFar(seat.meter.uncharged(now));
        busy.merge(occupant.queues.group(), nanos, Long::sum);
        seat.meter.sight(now);
      }
    }
    return busy;
  }
}
