package dev.baton.thread;

import static java.util.Objects.requireNonNull;

import dev.baton.Location;
import dev.baton.ScheduleGroup;
import dev.baton.SchedulerMetrics;
import dev.baton.fork.ForkContext;
import dev.baton.groups.GroupQueues;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.spi.Engine;
import dev.baton.spi.SchedulerProvider;
import dev.baton.spi.Timers;
import dev.baton.thread.diagnostics.Activity;
import dev.baton.thread.engine.EngineBackend;
import dev.baton.thread.engine.EngineContext;
import dev.baton.thread.service.ClockHold;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.service.WeakList;
import dev.baton.thread.tasks.Intake;
import dev.baton.thread.tasks.UserGroup;
import dev.baton.thread.timer.SchedulerTimers;
import dev.baton.waiting.ExecutionContext;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A scheduler on a program's {@link Engine}. It takes no cores from a resource manager. */
final class EngineScheduler extends AbstractScheduler {
  private final Engine engine;
  private final boolean deterministic;
  private final EngineBackend backend;
  private final ExitGuard exitGuard;
  private final ClockHold clockHold = new ClockHold();
  private final Intake intake;
  private final Shutdown shutdown;
  private final Timers clock;
  private final AtomicBoolean released = new AtomicBoolean();

  /** Guarded by itself. */
  private final WeakList<GroupQueues> groups = new WeakList<>();

  EngineScheduler(SchedulerPolicy policy, Engine engine) {
    super(policy);
    this.engine = engine;
    if (engine.parallelism() < 1) {
      throw new IllegalArgumentException(
          "The engine's parallelism is " + engine.parallelism() + "; allowed: 1 or more");
    }
    clock = requireNonNull(engine.timers(), "The engine's timers are null");
    deterministic = engine.isDeterministic();
    if (deterministic) {
      ExecutionContext.noteDeterministicScheduler();
    }
    exitGuard = new ExitGuard(Environment.originOfNewScheduler());
    if (deterministic) {
      exitGuard.end(); // It would start a thread.
    }
    backend = new EngineBackend(this, lifecycle, engine, clock);
    groups.add(backend.defaultGroup());
    intake = new Intake(this, backend, exitGuard);
    shutdown = new Shutdown(intake, exitGuard, lazyTimers);
  }

  @Override
  Intake intake() {
    return intake;
  }

  @Override
  Shutdown ending() {
    return shutdown;
  }

  @Override
  SchedulerTimers makeTimers() {
    return lazyTimers.make(new TimerAccess(intake, exitGuard, clockHold), clock);
  }

  @Override
  public void execute(Runnable task) {
    ExecutionContext.offerSwitch();
    intake.submit(task);
  }

  /** The location is only recorded, since an engine places its own work. */
  @Override
  public ScheduleGroup createGroup(String name, Location location) {
    UserGroup group =
        intake.createGroup(
            requireNonNull(name, "name"),
            backend.callersRing(),
            requireNonNull(location, "location"));
    synchronized (groups) {
      groups.add(group.queues);
    }
    return group;
  }

  @Override
  public List<ScheduleGroup> groups() {
    synchronized (groups) {
      return groups.snapshot().stream()
          .map(group -> group.owner)
          .filter(ScheduleGroup.class::isInstance)
          .map(ScheduleGroup.class::cast)
          .toList();
    }
  }

  @Override
  public int virtualProcessorCount() {
    return engine.parallelism();
  }

  /** Only checks the values: these limits are a resource manager's business. */
  @Override
  public void setConcurrencyLimits(int minimum, int maximum) {
    SchedulerPolicy unused =
        policy.toBuilder().minConcurrency(minimum).maxConcurrency(maximum).build();
  }

  /** Only checks the value, likewise. */
  @Override
  public void setWeight(int weight) {
    SchedulerPolicy unused = policy.toBuilder().weight(weight).build();
  }

  @Override
  public SchedulerMetrics metrics() {
    EngineBackend.Counts counts = backend.counts();
    intake.countArrivals();
    Map<String, Long> backlogs = new TreeMap<>(counts.queuedByGroup());
    int held = 0;
    synchronized (groups) {
      for (GroupQueues group : groups.snapshot()) {
        held += group.heldTasks;
        backlogs.merge(group.name(), (long) group.heldTasks, Long::sum);
      }
    }
    SchedulerTimers timers = lazyTimers.ifMade();
    return new Metrics(
        counts.choresRun(),
        counts.forks(),
        backlogs.values().stream().mapToLong(Long::longValue).sum(),
        held,
        counts.contexts(),
        counts.suspended(),
        timers == null ? SchedulerMetrics.Delays.none() : timers.lateness.read(),
        backlogs.entrySet().stream()
            .<SchedulerMetrics.Group>map(
                group -> new GroupMetrics(group.getKey(), group.getValue()))
            .toList(),
        timers == null ? List.of() : timers.loops());
  }

  @Override
  public String dump() {
    StringBuilder text = new StringBuilder(this + " on " + engine.getClass().getName() + "\n");
    for (EngineContext context : backend.contexts()) {
      Activity activity =
          new Activity(context.thread, null, null, null, List.of(context.thread.getStackTrace()));
      text.append("  ")
          .append(activity.name())
          .append(", ")
          .append(context.describe())
          .append('\n');
      activity.where().forEach(line -> text.append("    ").append(line).append('\n'));
    }
    backend
        .counts()
        .queuedByGroup()
        .forEach((group, queued) -> text.append("  group " + group + ": " + queued + " queued\n"));
    return text.toString();
  }

  @Override
  public void releaseResources() {
    clockHold.release();
    exitGuard.end();
    if (!released.getAndSet(true)) {
      engine.terminated();
    }
  }

  @Override
  public boolean isDeterministic() {
    return deterministic;
  }

  @Override
  public @Nullable SchedulerProvider inheritedProvider() {
    return engine.inheritedProvider().orElse(null);
  }

  @Override
  public void runCallback(String name, Runnable callback) {
    if (deterministic) {
      backend.runCallback(callback);
    } else {
      super.runCallback(name, callback);
    }
  }

  @Override
  public void report(Throwable failure) {
    report(Thread.currentThread(), failure);
  }

  /** Its contexts are never calm. */
  @Override
  public void alertContexts() {}

  @Override
  public @Nullable ForkContext admitGuest() {
    return null;
  }

  /** The counts that an engine's scheduler keeps. The others read zero. */
  private record Metrics(
      long tasksRun,
      long tasksForked,
      long queuedTasks,
      int heldTasks,
      int contexts,
      int blockedContexts,
      Delays timerLateness,
      List<Group> groups,
      List<Loop> loops)
      implements SchedulerMetrics {}

  private record GroupMetrics(String name, long queuedTasks) implements SchedulerMetrics.Group {}
}
