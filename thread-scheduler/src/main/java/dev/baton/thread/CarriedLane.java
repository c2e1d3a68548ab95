package dev.baton.thread;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;
import dev.baton.internal.ExecutionContext;
import dev.baton.internal.Scopes;
import dev.baton.internal.WaitList;
import dev.baton.internal.Waits;
import java.util.List;

/**
 * A serial scheduler's lane in user mode. One chore runs all the tasks and waits between them, so
 * they have one virtual thread until the scheduler shuts down.
 */
final class CarriedLane extends SerialLane implements Abandonable {
  private final ContextLimit limit;
  private final WaitList waiting = new WaitList("the next task of a serial scheduler");
  private final Retry queueLater = new Retry(this::queue);

  CarriedLane(ThreadScheduler scheduler, ContextLimit limit) {
    super(scheduler);
    this.limit = limit;
  }

  @Override
  void offer(GroupQueues group, Runnable task) {
    if (put(task)) {
      scheduler.lifecycle.enter(); // Cannot fail, as the caller is holding off termination.
      queue();
    } else {
      waiting.wakeAll();
    }
  }

  private void queue() {
    try {
      scheduler.intake.offer(scheduler.intake.callersRing().defaultGroup(), this);
    } catch (OutOfMemoryError noRoom) {
      queueLater.defer();
    }
  }

  @Override
  void wakeToEnd() {
    waiting.wakeAll();
  }

  @Override
  public void run() {
    limit.release(); // The thread lives on while it is idle, so it must not keep others out.
    try {
      while (hasTask() || !scheduler.isShutdown() || !trySleep()) {
        try {
          runOrAwaitTask();
        } catch (Throwable failure) {
          scheduler.report(failure);
        }
      }
    } finally {
      limit.reserveBeyond();
      scheduler.lifecycle.exit();
    }
  }

  private void runOrAwaitTask() {
    ExecutionContext context = ExecutionContext.current();
    context.tidyAfterChore();
    Thread.interrupted(); // An interrupt meant for the last task stops here.

    context.checkpoint();
    Runnable task = next();
    if (task == null) {
      Scopes.shielded(
          () ->
              Waits.untilUninterruptibly(
                  () -> hasTask() || scheduler.isShutdown(), List.of(waiting), Waits.FOREVER));
      return;
    }
    if (scheduler.isStopping()) {
      Thread.currentThread().interrupt();
    }
    task.run();
  }

  @Override
  public void abandon() {
    if (trySleep()) {
      scheduler.lifecycle.exit();
    } else {
      queue();
    }
  }
}
