package dev.baton.thread.dispatch;

import dev.baton.fork.Scopes;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;
import dev.baton.thread.contexts.ContextLimit;
import dev.baton.thread.service.Retry;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.List;

/**
 * A serial scheduler's lane in user mode. One chore runs all the tasks and waits between them, so
 * they have one virtual thread until the scheduler shuts down.
 */
final class CarriedLane extends SerialLane implements Abandonable {
  private final ContextLimit limit;
  private final WaitList waiting = new WaitList("the next task of a serial scheduler");
  private final Retry queuing = new Retry(this::queue);

  CarriedLane(Dispatcher dispatcher, ContextLimit limit) {
    super(dispatcher);
    this.limit = limit;
  }

  @Override
  public void offer(GroupQueues group, Runnable task) {
    if (put(group, task)) {
      lifecycle.enter(); // Cannot fail, as the caller is holding off termination.
      queuing.runOrDefer();
    } else {
      waiting.wakeAll();
    }
  }

  private void queue() {
    dispatcher.router.offer(dispatcher.router.defaultGroup(), this);
  }

  @Override
  public void wakeToEnd() {
    waiting.wakeAll();
  }

  @Override
  public void run() {
    limit.release(); // The thread lives on while it is idle, so it must not keep others out.
    try {
      while (hasTask() || !lifecycle.isShutdown() || !trySleep()) {
        try {
          runOrAwaitTask();
        } catch (Throwable failure) {
          dispatcher.scheduler.report(failure);
        }
      }
    } finally {
      limit.reserveBeyond();
      lifecycle.exit();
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
                  () -> hasTask() || lifecycle.isShutdown(), List.of(waiting), Waits.FOREVER));
      return;
    }
    ((HomeContext) context).moveTo(group());
    if (lifecycle.isStopping()) {
      Thread.currentThread().interrupt();
    }
    task.run();
  }

  @Override
  public void abandon() {
    if (trySleep()) {
      lifecycle.exit();
    } else {
      queuing.runOrDefer();
    }
  }
}
