package dev.baton.thread.tasks;

import static java.util.Objects.requireNonNull;

import dev.baton.fork.Scopes;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;
import dev.baton.internal.Propagation;
import dev.baton.internal.StackHeadroom;
import dev.baton.thread.contexts.RunningTask;
import dev.baton.thread.dispatch.Backend;
import dev.baton.thread.dispatch.ChoreWrapper;
import dev.baton.thread.dispatch.HomeContext;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of a submitted task. Waiting for it gives up the virtual processor, and {@code
 * cancel(true)} both interrupts the task and cancels it as if it were in a group of its own.
 */
public class TaskFuture<T extends @Nullable Object>
    implements RunnableFuture<T>, Abandonable, ChoreWrapper, Backend.FailedFuture {

  private enum Ending {
    SUCCEEDED,
    FAILED,
    CANCELLED,
    /** Cancelled by {@code shutdownNow}, whose caller may still run the body. */
    HANDED_BACK
  }

  @SuppressWarnings("rawtypes") // A class literal has no type argument.
  private static final AtomicReferenceFieldUpdater<TaskFuture, @Nullable Object> STATE =
      AtomicReferenceFieldUpdater.newUpdater(TaskFuture.class, Object.class, "state");

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<TaskFuture, WaitList> WAITERS =
      AtomicReferenceFieldUpdater.newUpdater(TaskFuture.class, WaitList.class, "waiters");

  /** Its place under the policy's limits, if there are any. Set before it is queued. */
  volatile @Nullable Submission submission;

  /** Set before it is queued, unless its group is a default one. */
  @Nullable GroupQueues group;

  final Intake intake;

  /** Whether the task is a timer's, which no waiter may run ahead of its time. */
  final boolean timed;

  /** Null while queued, then a {@link RunningTask}, then an {@link Ending}. */
  private volatile @Nullable Object state;

  private volatile @Nullable WaitList waiters;
  private @Nullable Callable<T> body;

  /** The value or the exception. Published by state. */
  private @Nullable Object outcome;

  /**
   * Whether the program has had the exception, or has no use for it. Racy, as only diagnostics read
   * it.
   */
  boolean failureRetrieved;

  public TaskFuture(Intake intake, Callable<T> body) {
    this.intake = intake;
    this.timed = false;
    this.body = Propagation.around(intake.scheduler.policy(), requireNonNull(body, "task"));
  }

  /** The future of a timer, whose body carries its own state. Without one it must be abandoned. */
  public TaskFuture(@Nullable Callable<T> body, Intake intake) {
    this.intake = intake;
    this.timed = true;
    this.body = body;
  }

  @Override
  public void run() {
    if (!runIfHandedBack()) {
      runIfQueued();
    }
  }

  /** Returns whether {@code shutdownNow} had handed the task back. The future stays cancelled. */
  protected final boolean runIfHandedBack() {
    if (state != Ending.HANDED_BACK
        || !STATE.compareAndSet(this, Ending.HANDED_BACK, Ending.CANCELLED)) {
      return false;
    }
    Callable<T> task = requireNonNull(body);
    body = null;
    try {
      task.call();
    } catch (Throwable failure) {
      intake.scheduler.report(failure);
    }
    return true;
  }

  final void runIfQueued() {
    try {
      runIn(ExecutionContext.current());
    } catch (OutOfMemoryError noRoom) {
      abandon(); // Even the context may need memory, on a virtual thread.
      throw noRoom;
    }
  }

  private void runIn(ExecutionContext context) {
    RunningTask running = claim(context);
    if (running != null) {
      Callable<T> task = requireNonNull(body);
      body = null;
      Ending ending = attempt(context, running, task);
      if (settle(running, ending) && ending == Ending.FAILED) {
        intake.meterOf(group).failed.incrementAndGet();
        intake.backend.futureFailed((Throwable) requireNonNull(outcome), this);
      }
    }
  }

  /** Returns null if the task has begun elsewhere, or was cancelled. */
  private @Nullable RunningTask claim(ExecutionContext context) {
    if (state != null) {
      return null;
    }
    try {
      RunningTask running = new RunningTask(Scopes.newTaskScope(context));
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
    RunningTask running = claim(context);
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
    wakeWaiters();
  }

  private void doneCancelled() {
    done();
    if (!timed) {
      intake.meterOf(group).cancelled.incrementAndGet();
    }
  }

  private void wakeWaiters() {
    // Pairs with sleepUntil(), which installs the list and then reads the state: one sees the
    // other.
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
        doneCancelled();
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
    Submission place = submission;
    if (place != null) {
      place.withdraw();
    }
    doneCancelled();
    return true;
  }

  @Override
  public void abandon() {
    cancelIfQueued();
  }

  @Override
  public boolean handBack() {
    if (STATE.compareAndSet(this, null, Ending.HANDED_BACK)) {
      doneCancelled();
    }
    return state == Ending.HANDED_BACK;
  }

  @Override
  public boolean isCancelled() {
    Object seen = state;
    return seen == Ending.CANCELLED || seen == Ending.HANDED_BACK;
  }

  @Override
  public boolean isDone() {
    return state instanceof Ending;
  }

  /** Whether the task is waiting for a slot under {@code maxInFlight}. */
  boolean isHeld() {
    Submission place = submission;
    return place != null && place.isHeld();
  }

  /** Whether the task has begun, or never will. */
  boolean hasStarted() {
    return state != null;
  }

  /** Tells a timer's waiters of its place under the limits, so that they can lend it a slot. */
  public void noteAdmitted(Submission place) {
    submission = place;
    wakeWaiters();
  }

  /** Whether this is a submitted task that running would not start. */
  boolean isSpent() {
    return !timed && state != null && state != Ending.HANDED_BACK;
  }

  /** For dumps: the thread that is running the task, if any. */
  public final @Nullable Thread runner() {
    return state instanceof RunningTask running ? running.thread : null;
  }

  @Override
  public final @Nullable Object content() {
    return body;
  }

  @Override
  public final boolean isFailureRetrieved() {
    return failureRetrieved;
  }

  boolean hasSucceeded() {
    return state == Ending.SUCCEEDED;
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    FutureWaits.await(this, Waits.FOREVER);
    return report();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (!FutureWaits.await(this, unit.toNanos(timeout))) {
      throw new TimeoutException();
    }
    return report();
  }

  /** Only waits, for a condition on this future. Returns false if the time ran out. */
  boolean sleepUntil(BooleanSupplier condition, long timeoutNanos) throws InterruptedException {
    if (condition.getAsBoolean()) {
      return true;
    }
    WAITERS.compareAndSet(this, null, new WaitList(this));
    return Waits.until(condition, List.of(requireNonNull(waiters)), timeoutNanos);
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
      failureRetrieved = true;
      throw new ExecutionException(whyFailed());
    }
    throw cancellation();
  }
}
