package dev.baton.thread;

import static java.util.Objects.requireNonNull;

import dev.baton.Cadence;
import dev.baton.Location;
import dev.baton.MessageLoop;
import dev.baton.PeriodicTask;
import dev.baton.ScheduleGroup;
import dev.baton.SchedulerMetrics;
import dev.baton.fork.ForkContext;
import dev.baton.fork.ForkHost;
import dev.baton.fork.OutsideQueue;
import dev.baton.fork.Scopes;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.SchedulingRing;
import dev.baton.groups.SchedulingRings;
import dev.baton.internal.CallbackThreads;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.ResourceManager;
import dev.baton.resource.SchedulerProxy;
import dev.baton.resource.VirtualProcessor;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.diagnostics.Dump;
import dev.baton.thread.diagnostics.MetricsCollector;
import dev.baton.thread.dispatch.ContextDriver;
import dev.baton.thread.dispatch.Dispatcher;
import dev.baton.thread.dispatch.WorkerThread;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.service.Registration;
import dev.baton.thread.service.Watched;
import dev.baton.thread.service.Watcher;
import dev.baton.thread.tasks.BulkInvocations;
import dev.baton.thread.tasks.Intake;
import dev.baton.thread.tasks.TaskFuture;
import dev.baton.thread.tasks.UserGroup;
import dev.baton.thread.timer.LazyTimers;
import dev.baton.thread.timer.SchedulerTimers;
import dev.baton.thread.watch.StallDetector;
import dev.baton.waiting.AttachmentFrame;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waits;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler, of either kind. This class only makes the parts and joins them: a chore is queued by
 * {@link Intake}, given a virtual processor by {@link Dispatcher}, and found and run by a {@link
 * Worker}.
 */
public final class ThreadScheduler implements Watched, ForkHost, MetricsCollector.Owner {
  final Dispatcher dispatcher;
  final StallDetector stallDetector;

  private final SchedulerPolicy policy;
  private final Environment environment;
  private final @Nullable UncaughtExceptionHandler handler;
  private final Registration registration = new Registration(this);
  private final LazyTimers lazyTimers = new LazyTimers();
  private final ExitGuard exitGuard;
  private final Lifecycle lifecycle;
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
    StackHeadroom.require(); // Also initializes it, which could fail for good on a full stack.
    this.policy = policy;
    this.environment = environment;
    handler = policy.uncaughtExceptionHandler().orElse(null); // Later there may be no memory.
    exitGuard = environment.newExitGuard();
    ResourceManager resources = environment.resources();
    SchedulerProxy proxy = resources.register(policy, registration);
    registration.proxy = proxy;
    SchedulingRings rings =
        new SchedulingRings(proxy.nodes(), resources.topology()::distance, policy);
    lifecycle = new Lifecycle(policy.name(), rings, this::releaseResources);
    dispatcher = new Dispatcher(this, proxy, rings, lifecycle, registration, environment, drivers);
    intake = new Intake(this, dispatcher, exitGuard);
    shutdown = new Shutdown(intake, dispatcher, exitGuard, lazyTimers);
    stallDetector = new StallDetector(dispatcher);
    collector = new MetricsCollector(dispatcher, intake, stallDetector, lazyTimers);
    try {
      environment.watch(registration);
    } catch (OutOfMemoryError noThread) {
      dispatcher.proxy.close();
      throw noThread;
    }
  }

  @Override
  public SchedulerPolicy policy() {
    return policy;
  }

  // Running tasks.

  @Override
  public void execute(Runnable task) {
    intake.submit(task);
  }

  @Override
  public <T extends @Nullable Object> T invoke(Callable<T> task) {
    return Scopes.invoke(this, requireNonNull(task, "task"));
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
    TaskFuture<T> future = new TaskFuture<>(intake, task);
    execute(future);
    return future;
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
    return submit(Executors.callable(task, result));
  }

  @Override
  public Future<?> submit(Runnable task) {
    return submit(Executors.callable(task));
  }

  @Override
  public <T extends @Nullable Object> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks) throws InterruptedException {
    return invokeAll(tasks, Waits.FOREVER, TimeUnit.NANOSECONDS);
  }

  @Override
  public <T extends @Nullable Object> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException {
    try (BulkInvocations<T> invocations = new BulkInvocations<>(intake, unit.toNanos(timeout))) {
      return invocations.all(tasks);
    }
  }

  @Override
  public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    try {
      return invokeAny(tasks, Waits.FOREVER, TimeUnit.NANOSECONDS);
    } catch (TimeoutException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public <T extends @Nullable Object> T invokeAny(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try (BulkInvocations<T> invocations = new BulkInvocations<>(intake, unit.toNanos(timeout))) {
      return invocations.any(tasks);
    }
  }

  @Override
  public Attachment attach() {
    return AttachmentFrame.attach(this);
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

  private SchedulingRing ringOn(int node) {
    environment.resources().checkNode(node);
    SchedulingRing ring = dispatcher.rings.onNode(node);
    if (ring == null) {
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

  // Timers and message loops.

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return timers().schedule(task, unit.toNanos(delay));
  }

  @Override
  public <T extends @Nullable Object> ScheduledFuture<T> schedule(
      Callable<T> task, long delay, TimeUnit unit) {
    return timers().schedule(task, unit.toNanos(delay));
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long initialDelay, long period, TimeUnit unit) {
    return timers().repeatAsJdk(task, initialDelay, period, unit, /* fixedRate= */ true);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return timers().repeatAsJdk(task, initialDelay, delay, unit, /* fixedRate= */ false);
  }

  @Override
  public PeriodicTask repeat(Cadence cadence, Runnable task) {
    return timers().repeat(cadence, task);
  }

  @Override
  public MessageLoop createLoop(String name) {
    return timers().createLoop(name);
  }

  @Override
  public SchedulerTimers timers() {
    SchedulerTimers existing = lazyTimers.ifMade();
    return existing != null
        ? existing
        : lazyTimers.make(
            new TimerAccess(intake, lifecycle, exitGuard, registration), environment.timers());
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

  // Ending.

  @Override
  public void shutdown() {
    shutdown.orderly();
  }

  @Override
  public List<Runnable> shutdownNow() {
    return shutdown.now();
  }

  @Override
  public void close() {
    shutdown.close();
  }

  @Override
  public boolean isShutdown() {
    return lifecycle.isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return lifecycle.isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return lifecycle.awaitTermination(unit.toNanos(timeout));
  }

  @Override
  public CompletionStage<Void> termination() {
    return lifecycle.termination();
  }

  /** Called once, on termination. */
  private void releaseResources() {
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
  public void post(Runnable chore) {
    admitFork();
    dispatcher.router.offer(dispatcher.router.orDefault(intake.callersGroup()), chore);
  }

  @Override
  public void admitFork() {
    if (lifecycle.isShutdown() && ExecutionContext.current().home() != this) {
      throw lifecycle.rejection();
    }
  }

  @Override
  public Runnable announcerOf(OutsideQueue tasks) {
    return dispatcher.router.announcerOf(tasks);
  }

  @Override
  public void alertContexts() {
    dispatcher.alertContexts();
  }

  @Override
  public boolean isStopping() {
    return lifecycle.isStopping();
  }

  @Override
  public @Nullable ForkContext admitGuest() {
    return dispatcher.pool.admitGuest();
  }

  @Override
  public void report(Throwable failure) {
    Thread thread = Thread.currentThread();
    if (!driver().contextsAreWorkers() && thread instanceof WorkerThread) {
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

  private void report(Thread thread, Throwable failure) {
    try {
      (handler != null ? handler : thread.getUncaughtExceptionHandler())
          .uncaughtException(thread, failure);
    } catch (Throwable ignored) {
      // As the JVM does: there is nobody left to tell, and the worker must live.
    }
  }

  @Override
  public String toString() {
    return "Scheduler["
        + policy.name()
        + (isTerminated() ? ", terminated]" : isShutdown() ? ", shut down]" : "]");
  }
}
