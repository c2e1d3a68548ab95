package dev.baton.thread;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Abandonable;
import dev.baton.internal.ExecutionContext;
import dev.baton.internal.Failures;
import dev.baton.internal.Host;
import dev.baton.internal.Propagation;
import dev.baton.internal.Scopes;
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
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The future of a submitted task. Waiting for it gives up the virtual processor, and {@code
 * cancel(true)} both interrupts the task and cancels it as if it were in a group of its own.
 */
public class TaskFuture<T extends @Nullable Object> implements RunnableFuture<T>, Abandonable {
  private static final int QUEUED = 0;
  private static final int RUNNING = 1;
  private static final int SUCCEEDED = 2;
  private static final int FAILED = 3;
  private static final int CANCELLED = 4;

  @SuppressWarnings("rawtypes") // A class literal has no type argument.
  private static final AtomicIntegerFieldUpdater<TaskFuture> STATE =
      AtomicIntegerFieldUpdater.newUpdater(TaskFuture.class, "state");

  /** Its place under the policy's limits, if there are any. Set before it is queued. */
  @Nullable Submission submission;

  private final Host scheduler;

  /** Whether the task is a timer's, which no waiter may run ahead of its time. */
  private final boolean timed;

  private final WaitList waiters = new WaitList(this);
  private volatile int state = QUEUED;
  private @Nullable Callable<T> body;

  /** The value or the exception. Published by state. */
  private @Nullable Object outcome;

  private volatile @Nullable RunningTask running;
  private volatile boolean stopWanted;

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
    if (STATE.compareAndSet(this, QUEUED, RUNNING)) {
      Callable<T> task = requireNonNull(body);
      body = null;
      settle(attempt(task));
    }
  }

  /**
   * Runs the body and leaves the future queued, to run again.
   *
   * @param failureSettles whether an exception instead makes the future fail
   * @return what the body threw, if anything, unless the future was cancelled meanwhile
   */
  protected final @Nullable Throwable runAndReset(boolean failureSettles) {
    if (!STATE.compareAndSet(this, QUEUED, RUNNING)) {
      return null;
    }
    Throwable failure = attempt(requireNonNull(body)) == FAILED ? (Throwable) outcome : null;
    if (failure == null || !failureSettles) {
      outcome = null;
      if (STATE.compareAndSet(this, RUNNING, QUEUED)) {
        return failure;
      }
    }
    body = null;
    return settle(FAILED) ? failure : null;
  }

  /** Sets the outcome, and returns the state that goes with it. */
  private int attempt(Callable<T> task) {
    HomeContext worker = null;
    TaskFuture<?> outer = null;
    try {
      ExecutionContext context = ExecutionContext.current();
      if (context instanceof HomeContext own) {
        worker = own;
        outer = own.runningFuture;
        own.runningFuture = this;
      }
      outcome = call(context, task);
      return SUCCEEDED;
    } catch (Throwable failure) {
      outcome = failure;
      return FAILED;
    } finally {
      if (worker != null) {
        worker.runningFuture = outer;
      }
    }
  }

  /** Returns false if the future was cancelled while it ran. */
  private boolean settle(int ending) {
    if (!STATE.compareAndSet(this, RUNNING, ending)) {
      outcome = null;
      return false;
    }
    done();
    return true;
  }

  private T call(ExecutionContext context, Callable<T> task) throws Exception {
    RunningTask current = new RunningTask(Scopes.newTaskScope(context));
    // Each store to running pairs with cancel(), which sets stopWanted and then reads running: a
    // stop is neither missed at the start, nor still on its way after the end.
    running = current;
    try {
      if (stopWanted) {
        current.stop();
      }
      return Scopes.callIn(context, current.scope, task);
    } finally {
      running = null;
      if (stopWanted) {
        current.end();
      }
    }
  }

  /** Called once, when the future is settled. */
  protected void done() {
    waiters.wakeAll();
  }

  @Override
  public boolean cancel(boolean mayInterrupt) {
    StackHeadroom.require();
    if (cancelIfQueued()) {
      return true;
    }
    if (!STATE.compareAndSet(this, RUNNING, CANCELLED)) {
      return !isDone() && cancel(mayInterrupt); // A periodic task goes back to being queued.
    }
    if (mayInterrupt) {
      stopWanted = true;
      RunningTask current = running;
      if (current != null) {
        current.stop();
      }
    }
    done();
    return true;
  }

  /** Returns whether this call kept the task from ever starting. */
  boolean cancelIfQueued() {
    if (!STATE.compareAndSet(this, QUEUED, CANCELLED)) {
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
    return state == CANCELLED;
  }

  @Override
  public boolean isDone() {
    return state > RUNNING;
  }

  /** Whether the task is waiting for a slot under {@code maxInFlight}. */
  boolean isHeld() {
    return submission != null && submission.isHeld();
  }

  /** Whether this is a submitted task that running would not start. */
  boolean isSpent() {
    return !timed && state != QUEUED;
  }

  /** For dumps: the thread that is running the task, if any. */
  public final @Nullable Thread runner() {
    RunningTask current = running;
    return current == null ? null : current.thread;
  }

  /** For recordings: what the task will call; null once it has started. */
  final @Nullable Object pendingBody() {
    return body;
  }

  boolean hasSucceeded() {
    return state == SUCCEEDED;
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    runHereIfQueued(/* owned= */ false);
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
    return isDone() || Waits.until(this::isDone, List.of(waiters), timeoutNanos);
  }

  /**
   * Runs the task on a worker that would otherwise wait for it, perhaps in the slot that it needs.
   *
   * @param owned whether the task exists only for the caller's sake, and so is cancelled with it
   */
  void runHereIfQueued(boolean owned) throws InterruptedException {
    if (state != QUEUED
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
    RunningTask host = context.runningFuture == null ? null : context.runningFuture.running;
    try {
      if (host != null) {
        host.lendThread(owned ? this : null);
      }
      throwIfStopped(context);
      Scopes.atHome(context, owned, this::runOutOfTurn);
    } finally {
      if (host != null) {
        host.reclaimThread();
      }
    }
    context.sweeper.noteSpent(context);
    if (scheduler.isStopping()) {
      context.thread().interrupt(); // The task may have used up the interrupt meant for both.
    }
    if (owned) {
      throwIfStopped(context);
    }
  }

  private TaskFuture<T> runOutOfTurn() {
    withdraw();
    run();
    return this;
  }

  private static void throwIfStopped(ExecutionContext context) throws InterruptedException {
    boolean cancelled = context.isCancelled(); // Read first, as the interrupt is sent first.
    Waits.throwIfInterrupted();
    if (cancelled) {
      throw Failures.cancelled();
    }
  }

  /** What kept a settled future from succeeding. */
  Throwable whyFailed() {
    return state == FAILED ? (Throwable) requireNonNull(outcome) : cancellation();
  }

  private static CancellationException cancellation() {
    return new CancellationException("The task was cancelled");
  }

  @SuppressWarnings({
    "unchecked",
    "NullAway"
  }) // The outcome of a success is what the body returned.
  T report() throws ExecutionException {
    return switch (state) {
      case SUCCEEDED -> (T) outcome;
      case FAILED -> throw new ExecutionException(whyFailed());
      default -> throw cancellation();
    };
  }
}
