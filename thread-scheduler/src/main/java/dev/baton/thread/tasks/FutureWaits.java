package dev.baton.thread.tasks;

import dev.baton.Context.BlockingCall;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.contexts.RunningTask;
import dev.baton.thread.dispatch.Assignment;
import dev.baton.thread.dispatch.ChoreRouter;
import dev.baton.thread.dispatch.HomeContext;
import dev.baton.thread.dispatch.WorkerContext;
import dev.baton.waiting.BlockingSections;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Failures;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a task waits for futures of its own scheduler that have not started. It lends them its seat,
 * and its slot under {@code maxInFlight}, on another thread. So a recursion through futures goes
 * depth first and works under any limit, yet no task shares its waiter's locals, locks or
 * interrupt.
 */
final class FutureWaits {
  private FutureWaits() {}

  /** Waits until a future is done. Returns false if the time ran out. */
  static boolean await(TaskFuture<?> future, long timeoutNanos) throws InterruptedException {
    ExecutionContext.offerSwitch();
    if (future.isDone()) {
      return true;
    }
    if (future.timed && timeoutNanos == Waits.FOREVER && isLimitedHere(future)) {
      future.sleepUntil(() -> future.submission != null || future.isDone(), Waits.FOREVER);
    }
    return lendWhile(
        future,
        timeoutNanos,
        /* mayRunHere= */ timeoutNanos == Waits.FOREVER,
        () -> future.sleepUntil(future::isDone, timeoutNanos));
  }

  private static boolean isLimitedHere(TaskFuture<?> timer) {
    SchedulerPolicy policy = timer.intake.scheduler.policy();
    return policy.isPreset() && !policy.isSerial() && homeOf(timer) != null;
  }

  /** The caller's context, if it works for the future's scheduler. */
  private static @Nullable ExecutionContext homeOf(TaskFuture<?> future) {
    ExecutionContext context = ExecutionContext.current();
    return context.home() == future.intake.scheduler ? context : null;
  }

  /** Makes a wait during which a future that is queued cannot come to be held behind the caller. */
  static boolean offerSlotsWhile(
      TaskFuture<?> future, BlockingCall<Boolean, InterruptedException> wait)
      throws InterruptedException {
    Submission task = future.group == null || homeOf(future) == null ? null : future.submission;
    if (task == null) {
      return wait.call();
    }
    StackHeadroom.require();
    try {
      task.quota().admission.lendSlots(task);
      return wait.call();
    } finally {
      task.quota().admission.endLoan(task);
    }
  }

  /** Gets a future's task started if the caller can, and then makes a wait. */
  static boolean lendWhile(
      TaskFuture<?> future,
      long timeoutNanos,
      boolean mayRunHere,
      BlockingCall<Boolean, InterruptedException> wait)
      throws InterruptedException {
    ExecutionContext context = future.hasStarted() || timeoutNanos <= 0 ? null : homeOf(future);
    // A wait that may time out lends no slot, or polling would take tasks past the limit.
    boolean untimed = timeoutNanos == Waits.FOREVER;
    if (context == null || isSerial(future, untimed) || (!untimed && future.isHeld())) {
      return wait.call();
    }
    StackHeadroom.require();
    throwIfStopped(context);
    Submission borrower = untimed ? future.submission : null;
    try {
      boolean hasSlots = borrower == null || borrower.quota().admission.lendSlots(borrower);
      // A program's engine chooses for itself what runs next.
      if (!future.timed
          && hasSlots
          && context instanceof HomeContext worker
          && !worker.awaitStartElsewhere(future::hasStarted)) {
        BlockingSections.runAtHome(worker, () -> start(worker, future, mayRunHere));
      }
      return wait.call();
    } finally {
      if (borrower != null) {
        borrower.quota().admission.endLoan(borrower);
      }
      context.checkpoint();
    }
  }

  private static boolean isSerial(TaskFuture<?> future, boolean untimed) {
    SchedulerPolicy policy = future.intake.scheduler.policy();
    if (policy.isSerial() && untimed) {
      throw new IllegalStateException(
          "A task of serial scheduler " + policy.name() + " cannot wait for a later one");
    }
    return policy.isSerial();
  }

  private static void throwIfStopped(ExecutionContext context) throws InterruptedException {
    // Read first, as the interrupt is sent first.
    boolean cancelled = !context.isCalm() && context.isCancelled();
    Waits.throwIfInterrupted();
    if (cancelled) {
      throw Failures.cancelled();
    }
  }

  private static void start(HomeContext context, TaskFuture<?> future, boolean mayRunHere) {
    if (future.hasStarted()) {
      return;
    }
    Unstarted task = new Unstarted(context.router(), List.of(future));
    Submission place = future.submission;
    Runnable entry = place != null ? place : future;
    if (context.takeBack(entry)) {
      task.takenBack = entry;
    } else {
      SpentEntries.noteSpent(context, 1);
    }
    if (!context.passSeatTo(task)) {
      if (mayRunHere) {
        runHere(context, task);
      }
      task.ended();
    }
  }

  /** Has one other context work through the futures that nobody has started, and waits for it. */
  static void startAll(List<? extends TaskFuture<?>> futures, long timeoutNanos)
      throws InterruptedException {
    if (futures.size() < 2
        || !(homeOf(futures.get(0)) instanceof WorkerContext context)
        || !context.runsTasksOf(futures.get(0).intake.scheduler)) {
      return;
    }
    StackHeadroom.require();
    throwIfStopped(context);
    context.checkpoint();
    Unstarted tasks = new Unstarted(context.router(), futures);
    if (context.passSeatTo(tasks)) {
      try {
        Waits.until(() -> tasks.ended, List.of(tasks.waiters), timeoutNanos);
      } finally {
        context.checkpoint();
      }
      SpentEntries.noteSpent(context, futures.size());
    }
  }

  /** No thread can be had, and waiting for one might be for ever. */
  private static void runHere(HomeContext context, Assignment task) {
    RunningTask host = context.runningTask;
    try {
      if (host != null) {
        host.lendThread();
      }
      Runnable chore = task.next();
      if (chore != null) {
        context.runAsTaskOf(task.group(), chore);
      }
    } finally {
      if (host != null) {
        host.reclaimThread();
      }
    }
    if (context.currentHost().isStopping()) {
      context.thread().interrupt(); // The task may have used up the interrupt meant for both.
    }
  }

  /**
   * Futures whose entries stay in the queues. Other workers begin with the oldest, this with the
   * newest.
   */
  private static final class Unstarted implements Assignment {
    final WaitList waiters;
    volatile boolean ended;

    /** An entry that has left its queue, and must go back if it is not run. */
    @Nullable Runnable takenBack;

    private final ChoreRouter router;
    private final List<? extends TaskFuture<?>> futures;
    private int left;

    Unstarted(ChoreRouter router, List<? extends TaskFuture<?>> futures) {
      this.router = router;
      this.futures = futures;
      waiters = new WaitList("the tasks of invokeAll");
      left = futures.size();
    }

    @Override
    public @Nullable Runnable next() {
      Runnable entry = takenBack;
      if (entry != null) {
        takenBack = null;
        left = 0;
        return entry;
      }
      while (left > 0) {
        TaskFuture<?> future = futures.get(--left);
        if (!future.hasStarted()) {
          Submission place = future.submission;
          return place != null ? place : new Start(future);
        }
      }
      return null;
    }

    @Override
    public @Nullable GroupQueues group() {
      return futures.get(0).group;
    }

    @Override
    public void ended() {
      if (takenBack != null) {
        router.putBack(takenBack);
      }
      ended = true;
      waiters.wakeAll();
    }
  }

  /** Unlike the future itself, it does not run a task that {@code shutdownNow} has handed back. */
  private record Start(TaskFuture<?> future) implements Abandonable {
    @Override
    public void run() {
      future.runIfQueued();
    }

    @Override
    public void abandon() {}
  }
}
