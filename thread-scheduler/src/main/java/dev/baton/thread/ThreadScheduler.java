package dev.baton.thread;

import static java.util.Objects.requireNonNull;

import dev.baton.Location;
import dev.baton.ScheduleGroup;
import dev.baton.SchedulerMetrics;
import dev.baton.fork.ForkContext;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.SchedulingRing;
import dev.baton.groups.SchedulingRings;
import dev.baton.internal.CallbackThreads;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.VirtualProcessor;
import dev.baton.thread.diagnostics.Dump;
import dev.baton.thread.diagnostics.MetricsCollector;
import dev.baton.thread.dispatch.ContextDriver;
import dev.baton.thread.dispatch.Dispatcher;
import dev.baton.thread.dispatch.WorkerThread;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.service.Registration;
import dev.baton.thread.service.Watched;
import dev.baton.thread.service.Watcher;
import dev.baton.thread.tasks.Intake;
import dev.baton.thread.tasks.UserGroup;
import dev.baton.thread.timer.SchedulerTimers;
import dev.baton.thread.watch.StallDetector;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One of Baton's own schedulers, of either kind. This class only makes the parts and joins them: a
 * chore is queued by {@link Intake}, given a virtual processor by {@link Dispatcher}, and found and
 * run by a {@link Worker}.
 */
public final class ThreadScheduler extends AbstractScheduler
    implements Watched, MetricsCollector.Owner {
  final Dispatcher dispatcher;
  final StallDetector stallDetector;

  private final Environment environment;

  private final Registration registration = new Registration(this);

  private final ExitGuard exitGuard;

  private final Intake intake;
  private final Shutdown shutdown;
  private final MetricsCollector collector;

  public ThreadScheduler(SchedulerPolicy policy, Environment environment) {
    this(policy, environment, null);
  }

  /**
   * @param drivers makes the driver of its contexts; null for platform threads
   */
  public ThreadScheduler(
      SchedulerPolicy policy,
      Environment environment,
      @Nullable Function<Dispatcher, ContextDriver> drivers) {
    super(policy);
    this.environment = environment;

    exitGuard = environment.newExitGuard();
    ResourceManager resources = environment.resources();
    SchedulerProxy proxy = resources.register(policy, registration);
    registration.proxy = proxy;
    SchedulingRings rings = new SchedulingRings(proxy.nodes(), proxy::distance, policy);

    dispatcher = new Dispatcher(this, proxy, rings, lifecycle, registration, environment, drivers);
    intake = new Intake(this, dispatcher.router, exitGuard);
    shutdown = new Shutdown(intake, exitGuard, lazyTimers);
    stallDetector = new StallDetector(dispatcher);
    collector = new MetricsCollector(dispatcher, intake, lazyTimers);
    try {
      environment.watch(registration);
    } catch (OutOfMemoryError noThread) {
      dispatcher.proxy.close();
      throw noThread;
    }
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
    return lazyTimers.make(
        new TimerAccess(intake, exitGuard, registration.clockHold), environment.timers());
  }

  // Running tasks.

  @Override
  public void execute(Runnable task) {
    intake.submit(task);
  }

  @Override
  public ScheduleGroup createGroup(String name, Location location) {
    requireNonNull(name, "name");
    int node = location.nodeId().orElse(GroupQueues.ANYWHERE);
    SchedulingRing ring =
        node == GroupQueues.ANYWHERE ? dispatcher.router.callersRing() : ringOn(node);
    UserGroup group = intake.createGroup(name, ring, location);
    collector.enrol(group.queues);
    return group;
  }

  @Override
  public List<ScheduleGroup> groups() {
    return collector.programsGroups();
  }

  private SchedulingRing ringOn(int node) {
    environment.resources().checkNode(node);
    SchedulingRing ring = dispatcher.rings.onNode(node);
    if (ring == null && policy.nodes().isEmpty() && policy.cpus().isEmpty()) {
      return dispatcher.rings.first(); // Outside Linux, it may have begun on a flat machine.
    } else if (ring == null) {
      throw new IllegalArgumentException(
          "node is "
              + node
              + "; allowed by the policy of scheduler "
              + policy.name()
              + ": "
              + dispatcher.proxy.nodes());
    }
    return ring;
  }

  // Limits and counts.

  @Override
  public int virtualProcessorCount() {
    return dispatcher.proxy.capacity();
  }

  @Override
  public void setConcurrencyLimits(int minimum, int maximum) {
    dispatcher.proxy.setLimits(minimum, maximum);
  }

  @Override
  public void setWeight(int weight) {
    dispatcher.proxy.setWeight(weight);
  }

  @Override
  public SchedulerMetrics metrics() {
    return collector.take();
  }

  @Override
  public String dump() {
    return Dump.of(List.of(collector));
  }

  @Override
  public void releaseResources() {
    registration.releaseResources();
    Watcher.forget(registration);
    dispatcher.pool.dismissSpares();
    intake.wakeLane();
    exitGuard.end();
  }

  // What the resource manager, the watcher and the user-mode scheduler need.

  @Override
  public void granted(VirtualProcessor processor) {
    dispatcher.granted(processor);
  }

  @Override
  public void recalled(VirtualProcessor processor) {
    dispatcher.recalled(processor);
  }

  @Override
  public boolean wantsCore() {
    return stallDetector.wantsCore();
  }

  @Override
  public Urgency look(long now, boolean coreWanted, boolean thorough) {
    return stallDetector.look(now, coreWanted, thorough);
  }

  @Override
  public int workerCount() {
    return dispatcher.pool.workerCount();
  }

  @Override
  public MetricsCollector collector() {
    return collector;
  }

  public ContextDriver driver() {
    return dispatcher.driver;
  }

  // What task groups and waits need.

  @Override
  public void alertContexts() {
    dispatcher.alertContexts();
  }

  @Override
  public @Nullable ForkContext admitGuest() {
    return dispatcher.pool.admitGuest();
  }

  @Override
  public void report(Throwable failure) {
    collector.countFailure();
    Thread thread = Thread.currentThread();
    if (!driver().contextsAreWorkers()
        && thread instanceof WorkerThread
        && driver().callersWorker() != null) {
      try {
        // The handler may wait, and nothing resumes a carrier.
        CallbackThreads.run(policy.name() + "-report", () -> report(thread, failure));
        return;
      } catch (OutOfMemoryError noRoom) {
        // The worker must live, as it may hold a seat.
      }
    }
    report(thread, failure);
  }
}
