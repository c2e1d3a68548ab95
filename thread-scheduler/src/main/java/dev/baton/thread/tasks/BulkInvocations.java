package dev.baton.thread.tasks;

import dev.baton.Context;
import dev.baton.groups.GroupQueues;
import dev.baton.waiting.Deadline;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** {@code invokeAll} and {@code invokeAny}, with cooperative waits. */
public final class BulkInvocations<T extends @Nullable Object> implements AutoCloseable {
  private final Intake intake;
  private final List<TaskFuture<T>> futures = new ArrayList<>();
  private final Deadline deadline;
  private final @Nullable GroupQueues group;
  private final @Nullable Quota quota;

  // For invokeAny.
  private final AtomicInteger settled = new AtomicInteger();
  private final AtomicReference<@Nullable TaskFuture<T>> winner = new AtomicReference<>();
  private final WaitList caller = new WaitList("the tasks of invokeAll or invokeAny");

  public BulkInvocations(Intake intake, long timeoutNanos) {
    this.intake = intake;
    group = intake.callersGroup();
    quota = intake.quotaOf(group);
    this.deadline = new Deadline(timeoutNanos);
  }

  /** Returns the futures once all are done or the time has run out. Closing cancels the rest. */
  public List<Future<T>> all(Collection<? extends Callable<T>> tasks) throws InterruptedException {
    for (Callable<T> task : tasks) {
      futures.add(new TaskFuture<>(intake, task));
    }
    submitAll();
    // Under a limit on tasks in flight, a later task could wait for an earlier one that has no
    // slot.
    if (quota == null) {
      FutureWaits.startAll(futures, deadline.nanosLeft());
    }
    for (TaskFuture<T> future : futures) {
      if (!FutureWaits.await(future, deadline.nanosLeft())) {
        break;
      }
    }
    return new ArrayList<>(futures);
  }

  public T any(Collection<? extends Callable<T>> tasks)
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

  /**
   * Slots are given in order, so if the oldest candidate has none, it is lent the caller's. The
   * caller never runs one itself, as it could not leave a loser when another had won.
   */
  private boolean awaitNext(int seen, TaskFuture<T> oldest) throws InterruptedException {
    long left = deadline.nanosLeft();
    Context.BlockingCall<Boolean, InterruptedException> wait =
        () -> Waits.until(() -> settled.get() != seen, List.of(caller), left);
    if (oldest.isHeld()) {
      return FutureWaits.lendWhile(oldest, left, /* mayRunHere= */ false, wait);
    }
    return left == Waits.FOREVER ? FutureWaits.offerSlotsWhile(oldest, wait) : wait.call();
  }

  private ExecutionException allFailed() {
    ExecutionException failure = new ExecutionException(futures.get(0).whyFailed());
    for (TaskFuture<T> later : futures.subList(1, futures.size())) {
      failure.addSuppressed(later.whyFailed());
    }
    return failure;
  }

  private boolean admit(Submission task, Quota limits, long timeoutNanos)
      throws InterruptedException {
    try {
      return limits.admission.submitters.submit(task, timeoutNanos, () -> winner.get() != null);
    } catch (RejectedExecutionException refusal) {
      throw intake.counted(refusal, group);
    }
  }

  private void submitAll() throws InterruptedException {

    for (TaskFuture<T> future : futures) {
      long left = deadline.nanosLeft();
      if (left <= 0 || winner.get() != null) {
        return;
      }
      future.group = group;
      if (quota == null) {
        // Straight to the FIFO, where every worker can start on them at once.
        intake.submit(group, future, /* inOrder= */ true);
      } else if (!admit(new Submission(future, group, null, quota), quota, left)) {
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
      super(BulkInvocations.this.intake, task);
      failureRetrieved = true; // Any one success is all that the caller asks for.
    }

    @Override
    protected void done() {
      super.done();
      if (hasSucceeded() && winner.compareAndSet(null, this)) {
        BulkInvocations.this.intake.wakeSubmitters();
      }
      settled.incrementAndGet();
      caller.wakeAll();
    }
  }
}
