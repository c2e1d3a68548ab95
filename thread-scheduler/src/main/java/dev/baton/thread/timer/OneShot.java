package dev.baton.thread.timer;

import dev.baton.internal.StackHeadroom;
import dev.baton.thread.tasks.TaskFuture;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A task that runs once, after a delay. Most are timeouts that get cancelled, so this is only a
 * queue entry until the task runs or someone waits for it. Then a {@link TaskFuture} takes over.
 */
abstract class OneShot<T extends @Nullable Object> extends TaskTimers.TaskEntry
    implements TaskTimers.TimedTask<T>, RunnableScheduledFuture<T> {
  @SuppressWarnings("rawtypes") // A class literal has no type argument.
  private static final AtomicReferenceFieldUpdater<OneShot, TaskFuture> FUTURE =
      AtomicReferenceFieldUpdater.newUpdater(OneShot.class, TaskFuture.class, "future");

  private final TaskTimers timers;
  private volatile @Nullable TaskFuture<T> future;

  private OneShot(TaskTimers timers, long deadline) {
    super(deadline);
    this.timers = timers;
  }

  /** Null after {@link #release}. */
  abstract @Nullable Callable<T> body();

  @Override
  public TaskFuture<T> future() {
    TaskFuture<T> existing = future;
    if (existing != null) {
      return existing;
    }
    TaskFuture<T> created = new TaskFuture<>(body(), timers.owner.access.intake());
    if (!FUTURE.compareAndSet(this, null, created)) {
      return future();
    }
    release();
    // Pairs with cancel(), which sets the tombstone and then reads the future.
    if (hasTombstone()) {
      created.abandon();
    }
    return created;
  }

  @Override
  public void run() {
    TaskFuture<T> task;
    try {
      task = future();
    } catch (OutOfMemoryError noRoom) {
      tombstoneTaken(); // It has left its queue, so its waiters would never hear of it again.
      abandon();
      throw noRoom;
    }
    task.run();
  }

  @Override
  public boolean cancel(boolean mayInterrupt) {
    if (future == null && !timers.owner.scheduler.isShutdown()) {
      StackHeadroom.require(); // A tombstone that missed the free list would hold up a close.
      return cancelEntryOrTask(mayInterrupt);
    }
    try (StackHeadroom unused = StackHeadroom.reserve()) { // There may be others to wake.
      return cancelEntryOrTask(mayInterrupt);
    }
  }

  private boolean cancelEntryOrTask(boolean mayInterrupt) {
    if (!timers.cancel(this)) {
      return !hasTombstone() && future().cancel(mayInterrupt);
    }
    TaskFuture<T> awaited = future;
    if (awaited != null) {
      awaited.abandon();
    }
    timers.keepPace();
    return true;
  }

  @Override
  public void abandon() {
    if (!hasTombstone() || future != null) {
      future().abandon();
    }
  }

  @Override
  public boolean handBack() {
    boolean unstarted = future().handBack();
    abandon();
    return unstarted;
  }

  @Override
  public boolean isCancelled() {
    TaskFuture<T> existing = future;
    return hasTombstone() || (existing != null && existing.isCancelled());
  }

  @Override
  public boolean isDone() {
    TaskFuture<T> existing = future;
    return hasTombstone() || (existing != null && existing.isDone());
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    return future().get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return future().get(timeout, unit);
  }

  @Override
  TaskTimers.TimedTask<?> task() {
    return this;
  }

  @Override
  public TaskTimers timers() {
    return timers;
  }

  @Override
  public long dueAt() {
    return deadline;
  }

  @Override
  public boolean isPeriodic() {
    return false;
  }

  static class OfCallable<T extends @Nullable Object> extends OneShot<T> {
    private @Nullable Callable<T> body;

    OfCallable(TaskTimers timers, long deadline, Callable<T> body) {
      super(timers, deadline);
      this.body = body;
    }

    @Override
    @Nullable Callable<T> body() {
      return body;
    }

    @Override
    void release() {
      body = null;
    }
  }

  /** Runs a future of the program's, which must hear if it never will. */
  static final class OfFuture extends OfCallable<@Nullable Object> {
    private final Future<?> programs;

    OfFuture(
        TaskTimers timers, long deadline, Callable<@Nullable Object> body, Future<?> programs) {
      super(timers, deadline, body);
      this.programs = programs;
    }

    @Override
    public void abandon() {
      super.abandon();
      timers().cancelDropped(programs);
    }
  }

  /** Saves a timer that is cancelled from allocating an adapter. */
  static final class OfRunnable extends OneShot<@Nullable Object> {
    private @Nullable Runnable body;

    OfRunnable(TaskTimers timers, long deadline, Runnable body) {
      super(timers, deadline);
      this.body = body;
    }

    @Override
    @Nullable Callable<@Nullable Object> body() {
      Runnable held = body;
      return held == null ? null : Executors.<@Nullable Object>callable(held, null);
    }

    @Override
    void release() {
      body = null;
    }
  }
}
