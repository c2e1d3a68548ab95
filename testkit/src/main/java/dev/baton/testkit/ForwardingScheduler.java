package dev.baton.testkit;

import dev.baton.Cadence;
import dev.baton.Location;
import dev.baton.MessageLoop;
import dev.baton.PeriodicTask;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.policy.SchedulerPolicy;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Passes a scheduler's methods on to another. */
abstract class ForwardingScheduler implements Scheduler {
  abstract Scheduler delegate();

  /** Like {@link #delegate}, for a call that starts work or waits for it. */
  abstract Scheduler forWork();

  @Override
  public void execute(Runnable task) {
    forWork().execute(task);
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
    return forWork().submit(task);
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
    return forWork().submit(task, result);
  }

  @Override
  public Future<?> submit(Runnable task) {
    return forWork().submit(task);
  }

  @Override
  public <T extends @Nullable Object> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks) throws InterruptedException {
    return forWork().invokeAll(tasks);
  }

  @Override
  public <T extends @Nullable Object> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException {
    return forWork().invokeAll(tasks, timeout, unit);
  }

  @Override
  public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    return forWork().invokeAny(tasks);
  }

  @Override
  public <T extends @Nullable Object> T invokeAny(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return forWork().invokeAny(tasks, timeout, unit);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return forWork().schedule(task, delay, unit);
  }

  @Override
  public <T extends @Nullable Object> ScheduledFuture<T> schedule(
      Callable<T> task, long delay, TimeUnit unit) {
    return forWork().schedule(task, delay, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long initialDelay, long period, TimeUnit unit) {
    return forWork().scheduleAtFixedRate(task, initialDelay, period, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return forWork().scheduleWithFixedDelay(task, initialDelay, delay, unit);
  }

  @Override
  public PeriodicTask repeat(Cadence cadence, Runnable task) {
    return forWork().repeat(cadence, task);
  }

  @Override
  public MessageLoop createLoop(String name) {
    return forWork().createLoop(name);
  }

  @Override
  public ScheduleGroup createGroup(String name, Location location) {
    return forWork().createGroup(name, location);
  }

  @Override
  public Attachment attach() {
    return forWork().attach();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return isTerminated() || forWork().awaitTermination(timeout, unit);
  }

  @Override
  public SchedulerPolicy policy() {
    return delegate().policy();
  }

  @Override
  public int virtualProcessorCount() {
    return delegate().virtualProcessorCount();
  }

  @Override
  public void setConcurrencyLimits(int minimum, int maximum) {
    delegate().setConcurrencyLimits(minimum, maximum);
  }

  @Override
  public void setWeight(int weight) {
    delegate().setWeight(weight);
  }

  @Override
  public SchedulerMetrics metrics() {
    return delegate().metrics();
  }

  @Override
  public String dump() {
    return delegate().dump();
  }

  @Override
  public CompletionStage<Void> termination() {
    return delegate().termination();
  }

  @Override
  public void shutdown() {
    delegate().shutdown();
  }

  @Override
  public List<Runnable> shutdownNow() {
    return delegate().shutdownNow();
  }

  @Override
  public boolean isShutdown() {
    return delegate().isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return delegate().isTerminated();
  }
}
