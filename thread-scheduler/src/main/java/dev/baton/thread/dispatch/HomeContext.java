package dev.baton.thread.dispatch;

import dev.baton.fork.ForkContext;
import dev.baton.fork.Scopes;
import dev.baton.groups.GroupQueues;
import dev.baton.thread.contexts.RunningTask;
import dev.baton.thread.recording.FlightEvents;
import dev.baton.thread.recording.Recording;
import dev.baton.waiting.Scope;
import dev.baton.waiting.Waiter;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A context that works for a scheduler, whatever kind of thread it is. */
public abstract class HomeContext extends ForkContext {
  final Dispatcher dispatcher;

  /** How many entries of tasks that it started out of turn are still in the queues, at most. */
  public int spentEntries;

  /** Counts dispatches and resumptions. The watcher's racy reads may only be late. */
  public int progress;

  /** The innermost future's task that is running on this stack. */
  public @Nullable RunningTask runningTask;

  /** How many of its forks a seat's meter has taken over. */
  long forksCounted;

  /** The running task's group, unless that is a default one. */
  @Nullable GroupQueues programsGroup;

  private FlightEvents.@Nullable Block blocked;

  protected HomeContext(Thread thread, Dispatcher dispatcher) {
    super(thread, dispatcher.scheduler, dispatcher.searchers);
    this.dispatcher = dispatcher;
  }

  /** Call between tasks: the next belongs to this group, and is cancelled with it. */
  public final void enter(GroupQueues group) {
    GroupQueues.Owner owner = group.owner;
    programsGroup = owner == null ? null : group;
    cursor.scope = owner == null ? null : owner.scope();
    // Pairs with a cancellation, which sets that flag and then alerts the contexts that are
    // running.
    if (owner != null && owner.isCancelled()) {
      alert();
    }
  }

  /** Like {@link #enter}, for a chore that runs one task after another. Its forks go there too. */
  protected void moveTo(GroupQueues group) {
    enter(group);
  }

  /**
   * Runs another task on top of this context's own, whose cancellation does not reach it.
   *
   * @param group null for a default one
   */
  public final void runAsTaskOf(@Nullable GroupQueues group, Runnable task) {
    GroupQueues ownGroup = programsGroup;
    Scope ownScope = cursor.scope;
    try {
      programsGroup = group;
      if (group == null || group.owner == null) {
        Scopes.shielded(Scopes.<RuntimeException>asCall(task::run));
      } else {
        cursor.scope = group.owner.scope();
        attention = ALERT;
        task.run();
      }
    } finally {
      programsGroup = ownGroup;
      cursor.scope = ownScope;
      attention = ALERT;
    }
  }

  public final long uncountedForks() {
    return queue().pushes() - forksCounted;
  }

  public final ChoreRouter router() {
    return dispatcher.router;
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
      ended.finish(dispatcher.label, group.name(), subject);
    }
  }

  /** Gives another worker a moment to start a queued task, and returns whether one has. */
  public boolean awaitStartElsewhere(BooleanSupplier started) {
    return false;
  }

  /**
   * Has another context run chores in this one's place, for which this is about to wait.
   *
   * @return false if no context can be had
   */
  public abstract boolean passSeatTo(Assignment chores);

  /** Takes a chore out of the queues again, if it is the one that this context queued last. */
  public boolean takeBack(Runnable chore) {
    return false;
  }
}
