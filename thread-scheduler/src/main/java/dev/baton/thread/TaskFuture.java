package dev.baton.thread;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Abandonable;
import dev.baton.internal.ExecutionContext;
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

/** The future of a submitted task. Waiting for it gives up the virtual processor. */
final class TaskFuture<T extends @Nullable Object> implements RunnableFuture<T>, Abandonable {
  private static final int QUEUED = 0;
  private static final int RUNNING = 1;
  private static final int SUCCEEDED = 2;
  private static final int FAILED = 3;
  private static final int CANCELLED = 4;

  @SuppressWarnings("rawtypes") // A class literal has no type argument.
  private static final AtomicIntegerFieldUpdater<TaskFuture> STATE =
      AtomicIntegerFieldUpdater.newUpdater(TaskFuture.class, "state");

  final WaitList waiters = new WaitList();

  private final ThreadScheduler scheduler;
  private volatile int state = QUEUED;
  private @Nullable Callable<T> body;

  /** The value or the exception. Published by state. */
  private @Nullable Object outcome;

  /** The thread that an interrupt for this task may go to now. */
  private volatile @Nullable Thread runner;

  /** Guarded by this. */
  private boolean interruptWanted;

  TaskFuture(ThreadScheduler scheduler, Callable<T> body) {
    this.scheduler = scheduler;
    this.body = Propagation.around(scheduler.policy(), requireNonNull(body, "task"));
  }

  @Override
  public void run() {
    if (!STATE.compareAndSet(this, QUEUED, RUNNING)) {
      return;
    }
    Callable<T> task = requireNonNull(body);
    body = null;
    WorkerContext context = ExecutionContext.current() instanceof WorkerContext own ? own : null;
    TaskFuture<?> outer = context == null ? null : context.runningFuture;
    int ending = FAILED;
    try {
      if (context != null) {
        context.runningFuture = this;
      }
      acceptInterrupts();
      outcome = task.call();
      ending = SUCCEEDED;
    } catch (Throwable failure) {
      outcome = failure;
    }
    if (context != null) {
      context.runningFuture = outer;
    }
    refuseInterrupts();
    if (STATE.compareAndSet(this, RUNNING, ending)) {
      waiters.wakeAll();
    } else {
      outcome = null;
    }
  }

  /**
   * Pairs with cancel(), which sets the state and then reads the runner: one of them interrupts.
   */
  private void acceptInterrupts() {
    runner = Thread.currentThread();
    if (state == CANCELLED) {
      interruptIfWanted();
    }
  }

  /** After this, no interrupt for this task is on its way or still pending on the thread. */
  private void refuseInterrupts() {
    runner = null;
    if (state == CANCELLED) {
      synchronized (this) {
        if (interruptWanted) {
          Thread.interrupted();
        }
      }
    }
  }

  private synchronized void interruptIfWanted() {
    Thread thread = runner;
    if (interruptWanted && thread != null) {
      thread.interrupt();
    }
  }

  @Override
  public boolean cancel(boolean mayInterrupt) {
    StackHeadroom.require();
    if (STATE.compareAndSet(this, QUEUED, CANCELLED)) {
      body = null;
    } else if (!STATE.compareAndSet(this, RUNNING, CANCELLED)) {
      return false;
    } else if (mayInterrupt) {
      synchronized (this) {
        interruptWanted = true;
        interruptIfWanted();
      }
    }
    waiters.wakeAll();
    return true;
  }

  @Override
  public void abandon() {
    cancel(false);
  }

  @Override
  public boolean isCancelled() {
    return state == CANCELLED;
  }

  @Override
  public boolean isDone() {
    return state > RUNNING;
  }

  boolean isQueued() {
    return state == QUEUED;
  }

  boolean hasSucceeded() {
    return state == SUCCEEDED;
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    await(Waits.FOREVER);
    return report();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    // Kept below FOREVER, which would let the wait run the task.
    if (!await(Math.min(unit.toNanos(timeout), Waits.FOREVER - 1))) {
      throw new TimeoutException();
    }
    return report();
  }

  /** Returns false if the time ran out. */
  boolean await(long timeoutNanos) throws InterruptedException {
    if (timeoutNanos == Waits.FOREVER) {
      runHereIfQueued();
    }
    return isDone() || Waits.until(this::isDone, List.of(waiters), timeoutNanos);
  }

  /** A task that waited for one still queued could hold the very slot that the other needs. */
  void runHereIfQueued() throws InterruptedException {
    if (state != QUEUED
        || !(ExecutionContext.current() instanceof WorkerContext context)
        || context.scheduler != scheduler) {
      return;
    }
    if (scheduler.policy().isSerial()) {
      throw new IllegalStateException(
          "A task of serial scheduler "
              + scheduler.policy().name()
              + " cannot wait for a later one");
    }
    Scopes.apart(
        context,
        () -> {
          TaskFuture<?> outer = context.runningFuture;
          Waits.throwIfInterrupted();
          if (outer != null) {
            outer.refuseInterrupts();
          }
          try {
            run();
          } finally {
            if (outer != null) {
              outer.acceptInterrupts();
            }
          }
          return this;
        });
  }

  @SuppressWarnings({
    "unchecked",
    "NullAway"
  }) // The outcome of a success is what the body returned.
  T report() throws ExecutionException {
    return switch (state) {
      case SUCCEEDED -> (T) outcome;
      case FAILED -> throw new ExecutionException((Throwable) outcome);
      default -> throw new CancellationException("The task was cancelled");
    };
  }
}
