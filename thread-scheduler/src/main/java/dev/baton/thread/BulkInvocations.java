package dev.baton.thread;

import dev.baton.internal.Deadline;
import dev.baton.internal.WaitList;
import dev.baton.internal.Waits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** {@code invokeAll} and {@code invokeAny}, with cooperative waits. */
final class BulkInvocations<T extends @Nullable Object> implements AutoCloseable {
  private final ThreadScheduler scheduler;
  private final List<TaskFuture<T>> futures = new ArrayList<>();
  private final Deadline deadline;

  BulkInvocations(
      ThreadScheduler scheduler, Collection<? extends Callable<T>> tasks, long timeoutNanos) {
    this.scheduler = scheduler;
    this.deadline = new Deadline(timeoutNanos);
    for (Callable<T> task : tasks) {
      futures.add(new TaskFuture<>(scheduler, task));
    }
  }

  /** Returns the futures once all are done or the time has run out. Closing cancels the rest. */
  List<Future<T>> all() throws InterruptedException {
    submitAll();
    for (TaskFuture<T> future : futures) {
      if (!future.await(deadline.nanosLeft())) {
        break;
      }
    }
    return new ArrayList<>(futures);
  }

  T any() throws InterruptedException, ExecutionException, TimeoutException {
    if (futures.isEmpty()) {
      throw new IllegalArgumentException("There are no tasks to invoke");
    }
    submitAll();
    List<TaskFuture<T>> pending = new ArrayList<>(futures);
    while (!pending.isEmpty()) {
      awaitOneOf(pending);
      for (TaskFuture<T> future : pending) {
        if (future.hasSucceeded()) {
          return future.report();
        }
      }
      pending.removeIf(future -> future.isDone() && !future.hasSucceeded());
    }
    try {
      return futures.get(0).report();
    } catch (CancellationException cancelled) {
      throw new ExecutionException(cancelled);
    }
  }

  private void awaitOneOf(List<TaskFuture<T>> pending)
      throws InterruptedException, TimeoutException {
    // Running one here could keep the caller from a quicker one, so only if none could start.
    if (deadline.nanosLeft() == Waits.FOREVER
        && scheduler.intake.isAtLimit()
        && pending.stream().allMatch(TaskFuture::isQueued)) {
      pending.get(0).runHereIfQueued();
    }
    List<WaitList> lists = pending.stream().map(future -> future.waiters).toList();
    if (!Waits.until(
        () -> pending.stream().anyMatch(TaskFuture::isDone), lists, deadline.nanosLeft())) {
      throw new TimeoutException();
    }
  }

  private void submitAll() {
    for (TaskFuture<T> future : futures) {
      if (deadline.nanosLeft() <= 0) {
        return;
      }
      scheduler.execute(future);
    }
  }

  @Override
  public void close() {
    // Newest first, or stopping a running task would let a queued one start.
    for (int index = futures.size() - 1; index >= 0; index--) {
      if (!futures.get(index).isDone()) {
        futures.get(index).cancel(true);
      }
    }
  }
}
