package dev.baton.thread;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.ExecutionContext;
import dev.baton.internal.Waiter;
import dev.baton.thread.diagnostics.FlightEvents;
import dev.baton.thread.diagnostics.Recording;
import org.jspecify.annotations.Nullable;

/** A context that works for a scheduler, whatever kind of thread it is. */
public abstract class HomeContext extends ExecutionContext {
  final ThreadScheduler scheduler;
  final Sweeper sweeper = new Sweeper();

  /** Counts dispatches and resumptions. The watcher's racy reads may only be late. */
  protected int progress;

  /** The innermost future's task that is running on this stack. */
  @Nullable RunningTask runningTask;

  /** How many of its forks a seat's meter has taken over. */
  long forksCounted;

  private FlightEvents.@Nullable Block blocked;

  protected HomeContext(Thread thread, ThreadScheduler scheduler) {
    super(thread, scheduler, scheduler.dispatcher.searchers);
    this.scheduler = scheduler;
  }

  final long uncountedForks() {
    return queue().pushes() - forksCounted;
  }

  /** For recordings: the task goes without a virtual processor from now on. */
  protected final void beginBlock() {
    if (Recording.on && blocked == null) {
      blocked = FlightEvents.beginBlock();
    }
  }

  /** Call on the task's own stack. Without a waiter, what has ended is a blocking section. */
  protected final void endBlock(GroupQueues group, @Nullable Waiter waiter) {
    FlightEvents.Block ended = blocked;
    if (ended != null && !isBlocking()) {
      blocked = null;
      Object subject = waiter == null ? "a blocking section" : waiter.subject();
      ended.finish(scheduler.census.label, group.name(), subject);
    }
  }

  /** Gives another worker a moment to start a queued task, and returns whether one has. */
  boolean awaitStartElsewhere(TaskFuture<?> future) {
    return false;
  }

  /**
   * Has another context run chores in this one's place, for which this is about to wait.
   *
   * @return false if no context can be had
   */
  protected abstract boolean passSeatTo(Assignment chores);

  /** Takes a chore out of the queues again, if it is the one that this context queued last. */
  boolean takeBack(Runnable chore) {
    return false;
  }
}
