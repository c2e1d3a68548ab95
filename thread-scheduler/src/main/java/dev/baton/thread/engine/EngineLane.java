package dev.baton.thread.engine;

import dev.baton.fork.Scopes;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;
import dev.baton.thread.dispatch.Lane;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A serial scheduler's lane on an engine. One chore runs all the tasks and waits between them, so
 * they have one thread until the scheduler shuts down.
 */
final class EngineLane implements Lane, Abandonable {
  private final EngineBackend backend;
  private final WaitList waiting = new WaitList("the next task of a serial scheduler");

  // Guarded by this.
  private @Nullable Runnable task;
  private GroupQueues group;

  /** Whether the chore is queued or running, and will look for a task again. */
  private boolean attended;

  EngineLane(EngineBackend backend) {
    this.backend = backend;
    group = backend.defaultGroup();
  }

  @Override
  public void offer(GroupQueues into, Runnable next) {
    boolean starts;
    synchronized (this) {
      group = into;
      task = next;
      starts = !attended;
      attended = true;
    }
    if (!starts) {
      waiting.wakeAll();
      return;
    }
    try {
      backend.offer(backend.defaultGroup(), this);
    } catch (RuntimeException | Error refusal) {
      synchronized (this) {
        task = null;
        attended = false;
      }
      throw refusal;
    }
  }

  @Override
  public synchronized @Nullable Runnable next() {
    Runnable next = task;
    task = null;
    return next;
  }

  @Override
  public void wakeToEnd() {
    waiting.wakeAll();
  }

  @Override
  public void run() {
    EngineContext context = (EngineContext) ExecutionContext.current();
    while (!(backend.lifecycle.isShutdown() && tryLeave())) {
      Thread.interrupted(); // An interrupt meant for the last task stops here.
      Runnable next;
      synchronized (this) {
        context.enter(group);
        next = next();
      }
      if (next == null) {
        Scopes.shielded(
            () ->
                Waits.untilUninterruptibly(
                    () -> hasTask() || backend.lifecycle.isShutdown(),
                    List.of(waiting),
                    Waits.FOREVER));
      } else {
        if (backend.lifecycle.isStopping()) {
          context.thread.interrupt();
        }
        context.runAndTidy(next);
      }
    }
  }

  private synchronized boolean hasTask() {
    return task != null;
  }

  private synchronized boolean tryLeave() {
    attended = task != null;
    return !attended;
  }

  @Override
  public void abandon() {
    if (!tryLeave()) {
      backend.offer(backend.defaultGroup(), this);
    }
  }
}
