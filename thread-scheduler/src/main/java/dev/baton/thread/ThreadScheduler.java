package dev.baton.thread;

import static java.util.Objects.requireNonNull;

import dev.baton.Cadence;
import dev.baton.Location;
import dev.baton.MessageLoop;
import dev.baton.PeriodicTask;
import dev.baton.ScheduleGroup;
import dev.baton.SchedulerMetrics;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.SchedulingRing;
import dev.baton.internal.AttachmentFrame;
import dev.baton.internal.Errands;
import dev.baton.internal.ExecutionContext;
import dev.baton.internal.Host;
import dev.baton.internal.Scopes;
import dev.baton.internal.StackHeadroom;
import dev.baton.internal.Waits;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.timer.SchedulerTimers;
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
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler whose contexts are platform threads. This class only joins the parts: a chore is
 * queued by {@link Intake}, given a virtual processor by {@link Dispatcher}, and found and run by a
 * {@link Worker}.
 */
public final class ThreadScheduler implements Host {
  final Environment environment;
  final Lifecycle lifecycle = new Lifecycle(this);
  final Registration registration = new Registration(this);
  final ExitGuard exitGuard;
  final Dispatcher dispatcher;
  final WorkerPool pool;
  final Intake intake;
  final Census census;
  final Consumer<Throwable> reporter = this::report;

  /** Null if the workers are the contexts. */
  final @Nullable Carriage carriage;

  private final SchedulerPolicy policy;
  private final @Nullable UncaughtExceptionHandler handler;
  final Lookout lookout;
  private final Shutdown shutdown;

  /** Made on first need, so that a program without timers never loads them. */
  volatile @Nullable SchedulerTimers timers;

  public ThreadScheduler(SchedulerPolicy policy, Environment environment) {
    this(policy, environment, null);
  }

  /** With a carriage, the workers run no chores themselves but carry the contexts that do. */
  public ThreadScheduler(
      SchedulerPolicy policy,
      Environment environment,
      @Nullable Function<ThreadScheduler, Carriage> carriages) {
    StackHeadroom.require(); // Also initializes it, which could fail for good on a full stack.
    this.policy = policy;
    this.environment = environment;
    handler = policy.uncaughtExceptionHandler().orElse(null); // Later there may be no memory.
    exitGuard = environment.newExitGuard();
    census = new Census(this);
    carriage = carriages == null ? null : carriages.apply(this);
    pool = new WorkerPool(this);
    dispatcher = new Dispatcher(this, environment.resources());
    intake = new Intake(this);
    shutdown = new Shutdown(this);
    lookout = new Lookout(this);
    try {
      environment.watch(lookout);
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
    intake.submit(null, task);
  }

  @Override
  public <T extends @Nullable Object> T invoke(Callable<T> task) {
    return Scopes.invoke(this, requireNonNull(task, "task"));
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
    TaskFuture<T> future = new TaskFuture<>(this, task);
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
    try (BulkInvocations<T> invocations = new BulkInvocations<>(this, unit.toNanos(timeout))) {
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
    try (BulkInvocations<T> invocations = new BulkInvocations<>(this, unit.toNanos(timeout))) {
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
    SchedulingRing ring = node == GroupQueues.ANYWHERE ? intake.callersRing() : ringOn(node);
    return new UserGroup(intake, census.enrol(ring.createGroup(name, node)), location);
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
    SchedulerTimers existing = timers;
    return existing != null ? existing : TimerAccess.createTimers(this);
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
    return census.take(lookout);
  }

  @Override
  public String dump() {
    return Dump.of(List.of(this));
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
  void releaseResources() {
    registration.releaseResources();
    Watcher.forget(registration);
    pool.dismissSpares();
    intake.wakeLane();
    exitGuard.end();
  }

  // What task groups and waits need.

  @Override
  public void post(Runnable chore) {
    if (ExecutionContext.current().home() != this) {
      intake.rejectIfShutdown();
    }
    intake.offer(intake.callersRing().defaultGroup(), chore);
  }

  @Override
  public void alertContexts() {
    for (Seat seat : census.seats) {
      // Pairs with WorkerContext.occupy(), which sets the occupant and then alerts itself.
      WorkerContext occupant = seat.occupant;
      if (occupant != null) {
        occupant.alertSeatUsers();
      }
    }
  }

  @Override
  public boolean isStopping() {
    return lifecycle.isStopping();
  }

  @Override
  public @Nullable ExecutionContext admitGuest() {
    return pool.admitGuest();
  }

  @Override
  public void report(Throwable failure) {
    Thread thread = Thread.currentThread();
    if (carriage != null && thread instanceof WorkerThread) {
      try {
        // The handler may wait, and nothing resumes a carrier.
        Errands.run(policy.name() + "-report", () -> report(thread, failure));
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
