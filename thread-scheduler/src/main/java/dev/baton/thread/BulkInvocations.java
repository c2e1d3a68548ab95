package dev.baton.thread;

import dev.baton.Context;
import dev.baton.internal.Deadline;
import dev.baton.internal.WaitList;
import dev.baton.internal.Waits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** {@code invokeAll} and {@code invokeAny}, with cooperative waits. */
final class BulkInvocations<T extends @Nullable Object> implements AutoCloseable {
  private final ThreadScheduler scheduler;
  private final List<TaskFuture<T>> futures = new ArrayList<>();
  private final Deadline deadline;

  // For invokeAny.
  private final AtomicInteger settled = new AtomicInteger();
  private final AtomicReference<@Nullable TaskFuture<T>> winner = new AtomicReference<>();
  private final WaitList caller = new WaitList("the tasks of invokeAll or invokeAny");

  BulkInvocations(ThreadScheduler scheduler, long timeoutNanos) {
    this.scheduler = scheduler;
    this.deadline = new Deadline(timeoutNanos);
  }

  /** Returns the futures once all are done or the time has run out. Closing cancels the rest. */
  List<Future<T>> all(Collection<? extends Callable<T>> tasks) throws InterruptedException {
    for (Callable<T> task : tasks) {
      futures.add(new TaskFuture<>(scheduler, task));
    }
    submitAll();
    // Under a limit on tasks in flight, a later task could wait for an earlier one that has no
    // slot.
    if (scheduler.intake.admission == null) {
      FutureWaits.startAll(futures, deadline.nanosLeft());
    }
    for (TaskFuture<T> future : futures) {
      if (!FutureWaits.await(future, deadline.nanosLeft())) {
        break;
      }
    }
    return new ArrayList<>(futures);
  }

  T any(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException, TimeoutException {
    for (Callable<T> task : tasks) {
      futures.add(new Candidate(task));
    }
    if (futures.isEmpty()) {
      throw new IllegalArgumentException("There are no tasks to invoke");
    }
    submitAll();
    for (int oldest = 0; ; ) {
      int seen = settled.get(); // Read first: a candidate wins before it counts itself.
      TaskFuture<T> won = winner.get();
      if (won != null) {
        return won.report();
      }
      if (seen == futures.size()) {
        throw allFailed();
      }
      while (oldest < futures.size() - 1 && futures.get(oldest).isDone()) {
        oldest++;
      }
      if (!awaitNext(seen, futures.get(oldest))) {
        throw new TimeoutException();
      }
    }
  }

  /** Slots are given in order, so if the oldest candidate has none, it is lent the caller's. */
  private boolean awaitNext(int seen, TaskFuture<T> oldest) throws InterruptedException {
    long left = deadline.nanosLeft();
    Context.BlockingCall<Boolean, InterruptedException> wait =
        () -> Waits.until(() -> settled.get() != seen, List.of(caller), left);
    return oldest.isHeld() ? FutureWaits.lendWhile(oldest, left, wait) : wait.call();
  }

  private ExecutionException allFailed() {
    ExecutionException failure = new ExecutionException(futures.get(0).whyFailed());
    for (TaskFuture<T> later : futures.subList(1, futures.size())) {
      failure.addSuppressed(later.whyFailed());
    }
    return failure;
  }

  private void submitAll() throws InterruptedException {
    Admission admission = scheduler.intake.admission;
    for (TaskFuture<T> future : futures) {
      long left = deadline.nanosLeft();
      if (left <= 0 || winner.get() != null) {
        return;
      }
      if (admission == null) {
        // Straight to the FIFO, where a worker's own queue would spill them anyway.
        scheduler.intake.submit(scheduler.intake.callersRing().defaultGroup(), future);
      } else if (!admission.submit(
          new Submission(future, null, null, admission), left, () -> winner.get() != null)) {
        return;
      }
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

  /** One of {@code invokeAny}'s tasks. */
  private final class Candidate extends TaskFuture<T> {
    Candidate(Callable<T> task) {
      super(BulkInvocations.this.scheduler, task);
    }

    @Override
    protected void done() {
      super.done();
      if (hasSucceeded() && winner.compareAndSet(null, this)) {

        BulkInvocations.this.scheduler.intake.wakeSubmitters();
      }
      settled.incrementAndGet();
      caller.wakeAll();
    }
  }
}
