package dev.baton.thread.diagnostics;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import dev.baton.SchedulerMetrics;
import dev.baton.fork.LeftBehind;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.Host;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.dispatch.ContextDriver;
import dev.baton.thread.dispatch.Dispatcher;
import dev.baton.thread.dispatch.Seat;
import dev.baton.thread.dispatch.WorkerContext;
import dev.baton.thread.tasks.Quota;
import dev.baton.thread.tasks.UserGroup;
import dev.baton.waiting.ExecutionContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The text of a dump: first what looks wrong, then each scheduler, then the threads outside. */
public final class Dump {
  /** A task that has run, or been queued, for this long is pointed out. */
  private static final long STALL_NANOS = 1_000_000_000;

  /** A scheduler can carry millions of virtual threads, and each stack takes a while to read. */
  private static final int MOST_CARRIED = 10_000;

  private final long now = System.nanoTime();
  private final Page problems = new Page();
  private final Page details = new Page();
  private final WaitGraph graph;

  /** The contexts of every scheduler, since a cycle may pass through several. */
  private final Set<Thread> contextThreads = new HashSet<>();

  private final Map<MetricsCollector, List<Thread>> carried = new HashMap<>();
  private final Map<Thread, Thread> mountedOn = new HashMap<>();
  private final Set<Thread> shown = new HashSet<>();

  private final Set<Thread> inCycles = new HashSet<>();

  /** The contexts that are not known to have been on their task, or off their CPU, for long. */
  private final Set<Thread> recent = new HashSet<>();

  /** Each scheduler's count of wake-ups before the threads were read, if it then held no core. */
  private final Map<Dispatcher, Long> wakeUpsWhenIdle = new HashMap<>();

  /** The schedulers in which nothing has run since then, and nothing is queued. */
  private final Set<Host> still = new HashSet<>();

  private Dump() {
    List<ExecutionContext> contexts = new ArrayList<>();
    List<Thread> virtual = new ArrayList<>();
    for (MetricsCollector collector : MetricsCollector.ofAllSchedulers()) {
      Dispatcher dispatcher = collector.dispatcher;
      long wakeUps = dispatcher.pool.wakeUps.get();
      // The task groups of a virtual thread that waits in the JDK are not known.
      if (dispatcher.proxy.active() == 0 && dispatcher.driver.contextsAreWorkers()) {
        wakeUpsWhenIdle.put(dispatcher, wakeUps);
      }
      for (WorkerContext context : dispatcher.pool.contexts) {
        contexts.add(context);
        contextThreads.add(context.thread());
      }
      ContextDriver driver = dispatcher.driver;
      carried.put(collector, driver.carriedThreads().limit(MOST_CARRIED).toList());
      mountedOn.putAll(driver.mountedThreads());
    }
    carried.values().forEach(virtual::addAll);
    virtual.addAll(mountedOn.values());
    contextThreads.addAll(virtual);
    graph = new WaitGraph(contexts, virtual);
  }

  public static String of(List<MetricsCollector> schedulers) {
    Dump dump = new Dump();
    schedulers.stream()
        .sorted(comparingInt(each -> each.dispatcher.label.id))
        .forEach(dump::describe);
    dump.describeOthers();
    Page page = new Page();
    dump.pointOutCycles(page);
    new StuckGroups(dump.graph, thread -> !dump.recent.contains(thread), page)
        .pointOut(dump.shown, dump.inCycles, dump.still);
    String found = page.toString() + dump.problems;
    return (found.isEmpty() ? "No wait cycle, stall or limit found.\n" : found)
        + (schedulers.isEmpty() ? "No scheduler is open.\n" : "")
        + dump.details;
  }

  private void pointOutCycles(Page page) {
    for (List<Thread> cycle : graph.cycles()) {
      if (cycle.stream().anyMatch(shown::contains)) {
        inCycles.addAll(cycle);
        page.line(0, "WAIT CYCLE: only a timeout, an interrupt or a cancellation can end it");
        for (int index = 0; index < cycle.size(); index++) {
          Activity activity = graph.activityOf(cycle.get(index));
          Thread next = cycle.get((index + 1) % cycle.size());
          page.line(1, "%s %s", activity.name(), WaitGraph.waitOf(activity, List.of(next)));
          page.lines(2, activity.where());
        }
      }
    }
  }

  private void describe(MetricsCollector collector) {
    Dispatcher dispatcher = collector.dispatcher;
    Host scheduler = dispatcher.scheduler;
    details.line(0, "");
    details.line(
        0,
        "Scheduler %s%s: holds %s of at most %s cores%s",
        scheduler.policy().name(),
        scheduler.isTerminated() ? " (terminated)" : scheduler.isShutdown() ? " (shut down)" : "",
        dispatcher.proxy.active(),
        scheduler.virtualProcessorCount(),
        dispatcher.proxy.isRequesting() ? ", and wants more" : "");
    Arrays.stream(dispatcher.seats)
        .sorted(comparingInt(seat -> seat.processor.cpu()))
        .forEach(this::describeSeat);
    describeUnseated(dispatcher);
    describeCarried(carried.getOrDefault(collector, List.of()));
    SchedulerMetrics metrics = scheduler.metrics();
    if (metrics.wakeUps() == wakeUpsWhenIdle.getOrDefault(dispatcher, -1L)
        && metrics.activeProcessors() + metrics.queuedTasks() == 0) {
      still.add(scheduler);
    }
    details.line(1, "spare contexts: %s", metrics.spareContexts());
    describeQueues(scheduler.policy().name(), metrics);
    pointOutLimits(scheduler.policy(), collector.intake.quota, metrics);
    collector.allGroups().forEach(group -> pointOutLimits(scheduler.policy(), group));
    LeftBehind.on(scheduler).forEach(this::pointOutLeftBehind);
  }

  private void pointOutLeftBehind(LeftBehind task) {
    Activity activity = graph.activityOf(task.thread());
    problems.line(
        0,
        "LEFT BEHIND: %s runs a task whose set was closed %s ago",
        activity.name(),
        Page.time(task.ageNanos()));
    problems.lines(2, activity.where());
  }

  private void describeSeat(Seat seat) {
    WorkerContext context = seat.occupant;
    if (context == null) {
      return;
    }
    long atMost = seat.meter.nanosAtMost(now);
    long atLeast = seat.meter.sight(now);
    Thread thread = mountedOn.getOrDefault(context.thread(), context.thread());
    Activity activity = graph.activityOf(thread);
    String name = activity.name();
    shown.addAll(List.of(thread, context.thread()));
    details.line(
        1,
        "CPU %s%s: %s, group %s, on one task for %s, %s",
        seat.processor.cpu(),
        seat.isRecalled() ? " (recalled)" : "",
        name,
        context.queues.group().name(),
        atLeast > 0 ? "at least " + Page.time(atLeast) : "at most " + Page.time(atMost),
        graph.stateOf(activity));
    details.lines(2, activity.where());
    if (atLeast < STALL_NANOS) {
      recent.add(thread);
    } else {
      problems.line(
          0,
          "STALLED: %s has kept CPU %s for one task for at least %s",
          name,
          seat.processor.cpu(),
          Page.time(atLeast));
      problems.lines(2, activity.where());
    }
  }

  /** Contexts that do the same thing at the same place get one entry, as there may be thousands. */
  private void describeUnseated(Dispatcher dispatcher) {
    record Doing(String group, String what, List<String> where) {}
    Map<Doing, List<WorkerContext>> alike = new LinkedHashMap<>();
    Map<WorkerContext, Long> ages = new HashMap<>();
    for (WorkerContext context : dispatcher.pool.contexts) {
      if (!context.idle && shown.add(context.thread())) {
        ages.put(context, now - context.unseatedAt);
        if (now - context.unseatedAt < STALL_NANOS) {
          recent.add(context.thread());
        }
      }
    }
    for (WorkerContext context :
        ages.keySet().stream()
            .sorted(comparingLong(each -> -ages.getOrDefault(each, 0L)))
            .toList()) {
      Activity activity = graph.activityOf(context.thread());
      Doing doing =
          new Doing(context.queues.group().name(), doing(context, activity), activity.where());
      alike.computeIfAbsent(doing, unused -> new ArrayList<>()).add(context);
      pointOutOvershoot(context, activity, ages.getOrDefault(context, 0L));
    }
    alike.forEach(
        (doing, contexts) -> {
          details.line(
              1,
              "no CPU for %s: %s, group %s, %s",
              Page.time(ages.getOrDefault(contexts.get(0), 0L)),
              Activity.names(contexts.stream().map(WorkerContext::thread).toList()),
              doing.group(),
              doing.what());
          details.lines(2, doing.where());
        });
  }

  private void pointOutOvershoot(WorkerContext context, Activity activity, long nanos) {
    if (nanos >= STALL_NANOS
        && !context.asleep
        && !context.isBlocking()
        && !context.isBlockedNow()) {
      problems.line(
          0,
          "STALLED: %s computes without a CPU of its own, on one task for at least %s",
          activity.name(),
          Page.time(nanos));
      problems.lines(2, activity.where());
    }
  }

  private void describeCarried(List<Thread> threads) {
    Map<List<String>, List<Thread>> alike = new LinkedHashMap<>();
    for (Thread thread : threads) {
      Activity activity = graph.activityOf(thread);
      if (shown.add(thread)) {
        List<String> lines = new ArrayList<>(List.of(graph.stateOf(activity)));
        lines.addAll(activity.where());
        alike.computeIfAbsent(lines, unused -> new ArrayList<>()).add(thread);
      }
    }
    alike.forEach(
        (lines, same) -> {
          details.line(1, "virtual: %s, %s", Activity.names(same), lines.get(0));
          details.lines(2, lines.subList(1, lines.size()));
        });
    if (threads.size() == MOST_CARRIED) {
      details.line(1, "virtual threads beyond the first %s are left out", MOST_CARRIED);
    }
  }

  private String doing(WorkerContext context, Activity activity) {
    if (activity.waiter() != null) {
      return graph.stateOf(activity);
    }
    if (context.asleep) {
      return "ready, waits for a virtual processor";
    }
    return graph.stateOf(activity)
        + (context.isBlocking() ? ", in a blocking section" : ", without having said so");
  }

  /** Threads that wait in Baton from outside, and those that anyone shown is waiting for. */
  private void describeOthers() {
    List<Thread> others = new ArrayList<>();
    for (Activity activity : graph.activities()) {
      if (activity.waiter() != null && !contextThreads.contains(activity.thread())) {
        others.add(activity.thread());
      }
    }
    shown.forEach(thread -> others.addAll(graph.awaitedBy(thread)));
    boolean first = true;
    for (int index = 0; index < others.size(); index++) {
      Thread thread = others.get(index);
      if (shown.add(thread)) {
        if (first) {
          details.lines(0, List.of("", "Other threads"));
          first = false;
        }
        Activity activity = graph.activityOf(thread);
        details.line(1, "%s, %s", activity.name(), graph.stateOf(activity));
        details.lines(2, activity.where());
        others.addAll(graph.awaitedBy(thread));
      }
    }
  }

  private void describeQueues(String scheduler, SchedulerMetrics metrics) {
    for (SchedulerMetrics.Group group : metrics.groups()) {
      details.line(
          1,
          "group %s: %s queued, busy %s, sampled queue delay %s on average and %s at worst",
          group.name(),
          group.queuedTasks(),
          Page.time(group.busyNanos()),
          Page.time(group.queueDelay().meanNanos()),
          Page.time(group.queueDelay().maxNanos()));
      if (group.waitingNanos() >= STALL_NANOS) {
        problems.line(
            0,
            "STARVED: group %s of %s has %s queued, and one has waited %s",
            group.name(),
            scheduler,
            group.queuedTasks(),
            Page.time(group.waitingNanos()));
      }
    }
    metrics
        .loops()
        .forEach(loop -> details.line(1, "loop %s: %s pending", loop.name(), loop.backlog()));
  }

  private void pointOutLimits(SchedulerPolicy schedulers, GroupQueues group) {
    Quota quota = group.owner instanceof UserGroup own ? own.quota : null;
    String name = "group " + group.name() + " of " + schedulers.name();
    if (quota != null && !quota.hasSlot() && group.heldTasks > 0) {
      problems.line(
          0,
          "LIMIT: %s has its maxInFlight of %s tasks under way, and holds back %s",
          name,
          group.policy().maxInFlight(),
          group.heldTasks);
    }
    if (quota != null && quota.isFull()) {
      problems.line(
          0,
          "LIMIT: %s has its maxQueued of %s tasks waiting, so submitters wait or are refused",
          name,
          group.policy().maxQueued());
    }
  }

  private void pointOutLimits(
      SchedulerPolicy policy, @Nullable Quota quota, SchedulerMetrics metrics) {
    if (metrics.heldTasks() > 0 && quota != null && !quota.hasSlot()) {
      problems.line(
          0,
          "LIMIT: %s has its maxInFlight of %s tasks under way, and holds back %s",
          policy.name(),
          policy.maxInFlight(),
          metrics.heldTasks());
    }

    if (quota != null && quota.isFull()) {
      problems.line(
          0,
          "LIMIT: %s has its maxQueued of %s tasks waiting, so submitters wait or are refused",
          policy.name(),
          policy.maxQueued());
    }
    if (metrics.contextLimitHits() > 0
        && (metrics.spareContexts() == 0
            || metrics.contexts() - metrics.spareContexts() >= policy.maxContexts())
        && metrics.queuedTasks() > metrics.heldTasks()) {
      problems.line(
          0,
          "LIMIT: %s has %s contexts, %s, and %s queued",
          policy.name(),
          metrics.contexts(),
          metrics.contexts() >= policy.maxContexts()
              ? "its maxContexts"
              : "and was refused more by the process's or the system's limit on threads",
          metrics.queuedTasks());
    }
  }
}
