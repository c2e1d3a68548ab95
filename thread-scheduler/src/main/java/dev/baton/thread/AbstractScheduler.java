package dev.baton.thread;

import static java.util.Objects.requireNonNull;

import dev.baton.Cadence;
import dev.baton.MessageLoop;
import dev.baton.PeriodicTask;
import dev.baton.fork.ForkHost;
import dev.baton.fork.OutsideQueue;
import dev.baton.fork.Scopes;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.dispatch.Backend;
import dev.baton.thread.tasks.BulkInvocations;
import dev.baton.thread.tasks.Intake;
import dev.baton.thread.tasks.TaskFuture;
import dev.baton.thread.timer.LazyTimers;
import dev.baton.thread.timer.SchedulerTimers;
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
import org.jspecify.annotations.Nullable;

/** The executor interfaces, timers and shutdown, which are the same on every {@link Backend}. */
public abstract class AbstractScheduler implements ForkHost, Lifecycle.Owner {
  final SchedulerPolicy policy;
  final Lifecycle lifecycle;
  final LazyTimers lazyTimers = new LazyTimers();
  private final @Nullable UncaughtExceptionHandler handler;

  AbstractScheduler(SchedulerPolicy policy) {
    StackHeadroom.require(); // Also initializes it, which could fail for good on a full stack.
    this.policy = policy;
    handler = policy.uncaughtExceptionHandler().orElse(null); // Later there may be no memory.
    lifecycle = new Lifecycle(policy.name(), this);
  }

  // The parts that need the backend, which in turn needs this object.

  abstract Intake intake();

  abstract Shutdown ending();

  abstract SchedulerTimers makeTimers();

  @Override
  public final boolean hasQueuedWork() {
    return intake().backend.hasWork();
  }

  @Override
  public void runCallback(String name, Runnable callback) {
    ForkHost.super.runCallback(name, callback);
  }

  @Override
  public final SchedulerPolicy policy() {
    return policy;
  }

  @Override
  public final <T extends @Nullable Object> T invoke(Callable<T> task) {
    return Scopes.invoke(this, requireNonNull(task, "task"));
  }

  @Override
  public final <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
    TaskFuture<T> future = new TaskFuture<>(intake(), task);
    execute(future);
    return future;
  }

  @Override
  public final <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
    return submit(Executors.callable(task, result));
  }

  @Override
  public final Future<?> submit(Runnable task) {
    return submit(Executors.callable(task));
  }

  @Override
  public final <T extends @Nullable Object> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks) throws InterruptedException {
    return invokeAll(tasks, Waits.FOREVER, TimeUnit.NANOSECONDS);
  }

  @Override
  public final <T extends @Nullable Object> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException {
    try (BulkInvocations<T> invocations = new BulkInvocations<>(intake(), unit.toNanos(timeout))) {
      return invocations.all(tasks);
    }
  }

  @Override
  public final <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    try {
      return invokeAny(tasks, Waits.FOREVER, TimeUnit.NANOSECONDS);
    } catch (TimeoutException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public final <T extends @Nullable Object> T invokeAny(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    try (BulkInvocations<T> invocations = new BulkInvocations<>(intake(), unit.toNanos(timeout))) {
      return invocations.any(tasks);
    }
  }

  @Override
  public final Attachment attach() {
    return AttachmentFrame.attach(this);
  }

  // Timers and message loops.

  @Override
  public final ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return timers().schedule(task, unit.toNanos(delay));
  }

  @Override
  public final <T extends @Nullable Object> ScheduledFuture<T> schedule(
      Callable<T> task, long delay, TimeUnit unit) {
    return timers().schedule(task, unit.toNanos(delay));
  }

  @Override
  public final ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long initialDelay, long period, TimeUnit unit) {
    return timers().repeatAsJdk(task, initialDelay, period, unit, /* fixedRate= */ true);
  }

  @Override
  public final ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return timers().repeatAsJdk(task, initialDelay, delay, unit, /* fixedRate= */ false);
  }

  @Override
  public final PeriodicTask repeat(Cadence cadence, Runnable task) {
    return timers().repeat(cadence, task);
  }

  @Override
  public final MessageLoop createLoop(String name) {
    return timers().createLoop(name);
  }

  @Override
  public final SchedulerTimers timers() {
    SchedulerTimers existing = lazyTimers.ifMade();
    return existing != null ? existing : makeTimers();
  }

  // Ending.

  @Override
  public final void shutdown() {
    ending().orderly();
  }

  @Override
  public final List<Runnable> shutdownNow() {
    return ending().now();
  }

  @Override
  public final void close() {
    ending().close();
  }

  @Override
  public final boolean isShutdown() {
    return lifecycle.isShutdown();
  }

  @Override
  public final boolean isTerminated() {
    return lifecycle.isTerminated();
  }

  @Override
  public final boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return lifecycle.awaitTermination(unit.toNanos(timeout));
  }

  @Override
  public final CompletionStage<Void> termination() {
    return lifecycle.termination();
  }

  // What task groups and waits need.

  @Override
  public final void post(Runnable chore) {
    admitFork();
    intake().backend.offer(intake().backend.orDefault(intake().callersGroup()), chore);
  }

  @Override
  public final void admitFork() {
    if (lifecycle.isShutdown() && ExecutionContext.current().home() != this) {
      throw lifecycle.rejection();
    }
  }

  @Override
  public final Runnable announcerOf(OutsideQueue tasks) {
    return intake().backend.announcerOf(tasks);
  }

  @Override
  public final boolean isStopping() {
    return lifecycle.isStopping();
  }

  final void report(Thread thread, Throwable failure) {
    try {
      (handler != null ? handler : thread.getUncaughtExceptionHandler())
          .uncaughtException(thread, failure);
    } catch (Throwable ignored) {
      // As the JVM does: there is nobody left to tell, and the worker must live.
    }
  }

  @Override
  public final String toString() {
    return "Scheduler["
        + policy.name()
        + (isTerminated() ? ", terminated]" : isShutdown() ? ", shut down]" : "]");
  }
}
