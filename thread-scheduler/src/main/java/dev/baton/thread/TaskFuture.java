package dev.baton.thread;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Abandonable;
import dev.baton.internal.BlockingSections;
import dev.baton.internal.ExecutionContext;
import dev.baton.internal.Failures;
import dev.baton.internal.Host;
import dev.baton.internal.Propagation;
import dev.baton.internal.Scopes;
import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import dev.baton.internal.WaitList;
import dev.baton.internal.Waits;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The future of a submitted task. Waiting for it gives up the virtual processor, and {@code
 * cancel(true)} both interrupts the task and cancels it as if it were in a group of its own.
 */
public class TaskFuture<T extends @Nullable Object> implements RunnableFuture<T>, Abandonable {
  private static final int HEAD_START_NANOS = 4_000;

  private enum Ending {
    SUCCEEDED,
    FAILED,
    CANCELLED
  }

  @SuppressWarnings("rawtypes") // A class literal has no type argument.
  private static final AtomicReferenceFieldUpdater<TaskFuture, @Nullable Object> STATE =
      AtomicReferenceFieldUpdater.newUpdater(TaskFuture.class, Object.class, "state");

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<TaskFuture, WaitList> WAITERS =
      AtomicReferenceFieldUpdater.newUpdater(TaskFuture.class, WaitList.class, "waiters");

  /** Its place under the policy's limits, if there are any. Set before it is queued. */
  @Nullable Submission submission;

  private final Host scheduler;

  /** Whether the task is a timer's, which no waiter may run ahead of its time. */
  private final boolean timed;

  /** Null while queued, then a {@link RunningTask}, then an {@link Ending}. */
  private volatile @Nullable Object state;

  private volatile @Nullable WaitList waiters;
  private @Nullable Callable<T> body;

  /** The value or the exception. Published by state. */
  private @Nullable Object outcome;

  TaskFuture(ThreadScheduler scheduler, Callable<T> body) {
    this.scheduler = scheduler;
    this.timed = false;
    this.body = Propagation.around(scheduler.policy(), requireNonNull(body, "task"));
  }

  /** The future of a timer, whose body carries its own state. Without one it must be abandoned. */
  public TaskFuture(@Nullable Callable<T> body, Host scheduler) {
    this.scheduler = scheduler;
    this.timed = true;
    this.body = body;
  }

  @Override
  public void run() {
    try {
      runIn(ExecutionContext.current(), /* nested= */ true);
    } catch (OutOfMemoryError noRoom) {
      abandon(); // Even the context may need memory, on a virtual thread.
      throw noRoom;
    }
  }

  private void runIn(ExecutionContext context, boolean nested) {
    RunningTask running = claim(context, nested);
    if (running != null) {
      Callable<T> task = requireNonNull(body);
      body = null;
      settle(running, attempt(context, running, task));
    }
  }

  /** Returns null if the task has begun elsewhere, or was cancelled. */
  private @Nullable RunningTask claim(ExecutionContext context, boolean nested) {
    if (state != null) {
      return null;
    }
    try {
      RunningTask running = new RunningTask(Scopes.newTaskScope(context, nested));
      return STATE.compareAndSet(this, null, running) ? running : null;
    } catch (OutOfMemoryError noRoom) {
      abandon(); // It has left its queue, so its waiters would never hear of it again.
      throw noRoom;
    }
  }

  /**
   * Runs the body and leaves the future queued, to run again.
   *
   * @param failureSettles whether an exception instead makes the future fail
   * @return what the body threw, if anything, unless the future was cancelled meanwhile
   */
  protected final @Nullable Throwable runAndReset(boolean failureSettles) {
    ExecutionContext context = ExecutionContext.current();
    RunningTask running = claim(context, /* nested= */ true);
    if (running == null) {
      return null;
    }
    Ending ending = attempt(context, running, requireNonNull(body));
    Throwable failure = ending == Ending.FAILED ? (Throwable) outcome : null;
    if (failure == null || !failureSettles) {
      outcome = null;
      if (STATE.compareAndSet(this, running, null)) {
        return failure;
      }
    }
    body = null;
    return settle(running, Ending.FAILED) ? failure : null;
  }

  /** Sets the outcome, and returns the ending that goes with it. */
  private Ending attempt(ExecutionContext context, RunningTask running, Callable<T> task) {
    HomeContext worker = context instanceof HomeContext own ? own : null;
    RunningTask outer = worker == null ? null : worker.runningTask;
    try {
      if (worker != null) {
        worker.runningTask = running;
      }
      outcome = Scopes.callIn(context, running.scope, task);
      return Ending.SUCCEEDED;
    } catch (Throwable failure) {
      outcome = failure;
      return Ending.FAILED;
    } finally {
      if (worker != null) {
        worker.runningTask = outer;
      }
    }
  }

  /** Returns false if the future was cancelled while it ran. */
  private boolean settle(RunningTask running, Ending ending) {
    if (!STATE.compareAndSet(this, running, ending)) {
      outcome = null;
      running.end(); // The canceller's interrupt must not reach the thread's next task.
      return false;
    }
    done();
    return true;
  }

  /** Called once, when the future is settled. */
  protected void done() {
    // Pairs with await(), which installs the list and then reads the state: one sees the other.
    WaitList waiting = waiters;
    if (waiting != null) {
      waiting.wakeAll();
    }
  }

  @Override
  public boolean cancel(boolean mayInterrupt) {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      return cancelUnlessDone(mayInterrupt);
    }
  }

  private boolean cancelUnlessDone(boolean mayInterrupt) {
    // A loop, since a periodic task goes back and forth between queued and running.
    while (!isDone()) {
      if (cancelIfQueued()) {
        return true;
      }
      if (state instanceof RunningTask running
          && STATE.compareAndSet(this, running, Ending.CANCELLED)) {
        if (mayInterrupt) {
          running.stop();
        }
        done();
        return true;
      }
    }
    return false;
  }

  /** Returns whether this call kept the task from ever starting. */
  boolean cancelIfQueued() {
    if (!STATE.compareAndSet(this, null, Ending.CANCELLED)) {
      return false;
    }
    body = null;
    withdraw();
    done();
    return true;
  }

  private void withdraw() {
    if (submission != null) {
      submission.withdraw();
    }
  }

  @Override
  public void abandon() {
    cancelIfQueued();
  }

  @Override
  public boolean isCancelled() {
    return state == Ending.CANCELLED;
  }

  @Override
  public boolean isDone() {
    return state instanceof Ending;
  }

  /** Whether the task is waiting for a slot under {@code maxInFlight}. */
  boolean isHeld() {
    return submission != null && submission.isHeld();
  }

  /** Whether this is a submitted task that running would not start. */
  boolean isSpent() {
    return !timed && state != null;
  }

  /** For dumps: the thread that is running the task, if any. */
  public final @Nullable Thread runner() {
    return state instanceof RunningTask running ? running.thread : null;
  }

  /** For recordings: what the task will call; null once it has started. */
  final @Nullable Object pendingBody() {
    return body;
  }

  boolean hasSucceeded() {
    return state == Ending.SUCCEEDED;
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    runHereIfQueued(/* owned= */ false);
    if (state instanceof RunningTask
        && ExecutionContext.current() instanceof HomeContext context
        && context.sweeper.isRunningOutOfTurn(context)) {
      // Two workers are going through the same futures, and in step they would fight over each.
      Spin.forNanos(HEAD_START_NANOS);
    }
    await(Waits.FOREVER);
    return report();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (!await(unit.toNanos(timeout))) {
      throw new TimeoutException();
    }
    return report();
  }

  /** Returns false if the time ran out. */
  boolean await(long timeoutNanos) throws InterruptedException {
    if (isDone()) {
      return true;
    }
    WAITERS.compareAndSet(this, null, new WaitList(this));
    return Waits.until(this::isDone, List.of(requireNonNull(waiters)), timeoutNanos);
  }

  /**
   * Runs the task on a worker that would otherwise wait for it, perhaps in the slot that it needs.
   *
   * @param owned whether the task exists only for the caller's sake, and so is cancelled with it
   */
  void runHereIfQueued(boolean owned) throws InterruptedException {
    if (state != null
        || !(ExecutionContext.current() instanceof HomeContext context)
        || context.scheduler != scheduler) {
      return;
    }
    if (scheduler.policy().isSerial()) {
      throw new IllegalStateException(
          "A task of serial scheduler "
              + scheduler.policy().name()
              + " cannot wait for a later one");
    }
    if (timed) {
      return;
    }
    StackHeadroom.require();
    RunningTask host = context.runningTask;

    try {
      if (host != null) {
        host.lendThread(owned ? this : null);
      }
      throwIfStopped(context);
      BlockingSections.runAtHome(context, () -> runOutOfTurn(context, owned));
    } finally {
      if (host != null) {
        host.reclaimThread();
      }
    }

    if (scheduler.isStopping()) {
      context.thread().interrupt(); // The task may have used up the interrupt meant for both.
    }
    if (owned) {
      throwIfStopped(context);
    }
  }

  private void runOutOfTurn(HomeContext context, boolean owned) {

    withdraw();
    boolean leavesEntry = !context.takeBack(this);
    runIn(context, /* nested= */ owned);
    if (leavesEntry) {
      context.sweeper.noteSpent(context);
    }
  }

  private static void throwIfStopped(ExecutionContext context) throws InterruptedException {
    boolean cancelled =
        !context.isCalm() && context.isCancelled(); // Read first, as the interrupt is sent first.
    Waits.throwIfInterrupted();
    if (cancelled) {
      throw Failures.cancelled();
    }
  }

  /** What kept a settled future from succeeding. */
  Throwable whyFailed() {
    return state == Ending.FAILED ? (Throwable) requireNonNull(outcome) : cancellation();
  }

  private static CancellationException cancellation() {
    return new CancellationException("The task was cancelled");
  }

  @SuppressWarnings({
    "unchecked",
    "NullAway"
  }) // The outcome of a success is what the body returned.
  T report() throws ExecutionException {
    if (state == Ending.SUCCEEDED) {
      return (T) outcome;
    }
    if (state == Ending.FAILED) {
      throw new ExecutionException(whyFailed());
    }
    throw cancellation();
  }
}
