package dev.baton.thread;

import dev.baton.SchedulerMetrics;
import dev.baton.SchedulerMetrics.Delays;
import dev.baton.SchedulerMetrics.Group;
import dev.baton.groups.GroupQueues;
import dev.baton.resource.SchedulerProxy;
import dev.baton.thread.diagnostics.Label;
import dev.baton.thread.timer.SchedulerTimers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Knows a scheduler's seats and groups, and sums their meters into {@link SchedulerMetrics}. */
final class Census {
  final Label label;

  /** An array, so that a cancellation can go through it on a full heap. */
  volatile Seat[] seats = {};

  final AtomicLong parks = new AtomicLong();

  private final ThreadScheduler scheduler;

  /** Weak, since a program may make a group for each request. Guarded by this. */
  private final Set<GroupQueues> groups = Collections.newSetFromMap(new WeakHashMap<>());

  Census(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
    label = new Label(scheduler.policy().name());
  }

  synchronized void add(Seat seat) {
    Seat[] more = Arrays.copyOf(seats, seats.length + 1);
    more[seats.length] = seat;
    seats = more;
  }

  synchronized GroupQueues enrol(GroupQueues group) {
    groups.add(group);
    return group;
  }

  private synchronized List<GroupQueues> allGroups() {
    List<GroupQueues> all = new ArrayList<>(groups);
    all.addAll(scheduler.dispatcher.rings.defaultGroups());
    return all;
  }

  long finishedOnSeats() {
    long finished = 0;
    for (Seat seat : seats) {
      finished += seat.meter.finished;
    }
    return finished;
  }

  SchedulerMetrics take(Lookout lookout) {
    long chores = 0;
    long forks = 0;
    long localSteals = 0;
    long remoteSteals = 0;
    for (Seat seat : seats) {
      chores += seat.meter.chores;
      forks += seat.meter.forks;
      localSteals += seat.meter.localSteals;
      remoteSteals += seat.meter.remoteSteals;
    }
    for (WorkerContext context : scheduler.pool.contexts) {
      HomeContext carried = context.carried;
      forks += (carried != null ? carried : context).uncountedForks();
    }
    Contexts contexts = countContexts();
    List<Group> byName = readGroups();
    SchedulerProxy proxy = scheduler.dispatcher.proxy;
    WorkerPool pool = scheduler.pool;
    Admission admission = scheduler.intake.admission;
    SchedulerTimers timers = scheduler.timers;
    long revocations = lookout.revocations.get();
    return new SchedulerMetrics(
        chores,
        forks,
        localSteals,
        remoteSteals,
        parks.get(),
        pool.wakeUps.get(),
        byName.stream().mapToLong(Group::queuedTasks).sum(),
        admission == null ? 0 : admission.heldCount(),
        proxy.active(),
        proxy.coresLent(),
        proxy.coresBorrowed(),
        contexts.all(),
        contexts.blocked(),
        contexts.spare(),
        revocations,
        // A task whose virtual processor was revoked runs on without one when it wakes.
        proxy.overshoots() + lookout.rescues.get() + revocations,
        pool.limitHits.get(),
        timers == null ? new Delays(0, 0, 0) : timers.lateness.read(),
        byName,
        timers == null ? List.of() : timers.loops());
  }

  record Contexts(int all, int blocked, int spare) {}

  Contexts countContexts() {
    int unseated = 0;
    int carriersSpares = 0;
    for (WorkerContext context : scheduler.pool.contexts) {
      unseated += context.seat() == null && !context.idle ? 1 : 0;
      Worker worker = Worker.of(context.thread());
      if (worker != null && worker.carrier != null) {
        carriersSpares += worker.carrier.spareCount();
      }
    }
    if (scheduler.carriage == null) {
      return new Contexts(scheduler.pool.workerCount(), unseated, scheduler.pool.spareCount());
    }
    // By subtraction, so that neither a switch nor this count has to visit anything more.
    int all = scheduler.carriage.threadCount();
    int blocked = all - carriersSpares - scheduler.dispatcher.proxy.active();
    return new Contexts(all, Math.max(0, blocked), carriersSpares);
  }

  private List<Group> readGroups() {
    List<GroupQueues> all = allGroups();
    // Read before the seats, so that time which is charged meanwhile is not counted twice.
    Map<GroupQueues, Long> busy = new HashMap<>();
    all.forEach(group -> busy.put(group, group.meter.busyNanos()));
    long now = System.nanoTime();
    for (Seat seat : seats) {
      WorkerContext occupant = seat.occupant;
      if (occupant != null) {
        busy.merge(occupant.queues.group(), seat.meter.uncharged(now), Long::sum);
        seat.meter.sight(now);
      }
    }
    Map<String, Group> byName = new TreeMap<>();
    busy.forEach(
        (group, nanos) -> byName.merge(group.name(), read(group, nanos, now), Census::sum));
    return List.copyOf(byName.values());
  }

  private static Group read(GroupQueues group, long busyNanos, long now) {
    long queued = group.queuedTasks();
    return new Group(
        group.name(),
        queued,
        group.runnableContexts(),
        busyNanos,
        group.meter.queueDelay(),
        queued == 0 ? 0 : group.meter.waitingNanos(now));
  }

  private static Group sum(Group one, Group other) {
    Delays first = one.queueDelay();
    Delays second = other.queueDelay();
    return new Group(
        one.name(),
        one.queuedTasks() + other.queuedTasks(),
        one.runnableContexts() + other.runnableContexts(),
        one.busyNanos() + other.busyNanos(),
        new Delays(
            first.count() + second.count(),
            first.totalNanos() + second.totalNanos(),
            Math.max(first.maxNanos(), second.maxNanos())),
        Math.max(one.waitingNanos(), other.waitingNanos()));
  }
}
