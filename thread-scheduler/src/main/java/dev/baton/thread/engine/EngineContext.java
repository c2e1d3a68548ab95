package dev.baton.thread.engine;

import dev.baton.fork.ForkContext;
import dev.baton.fork.ForkGroup;
import dev.baton.fork.SearcherCount;
import dev.baton.fork.StealableChore;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.StackHeadroom;
import dev.baton.spi.Engine;
import dev.baton.spi.Timers;
import dev.baton.thread.recording.WaitSubjects;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Waiter;
import dev.baton.waiting.Waits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * A thread while it runs one of an engine's chores. It is never calm, so every fork, join and loop
 * chunk takes the slow path, which looks for a cancellation and calls the engine.
 */
public final class EngineContext extends ForkContext {
  /** Always zero, so that every fork comes to {@link #signalWork}. */
  private static final SearcherCount NO_SEARCHERS = new SearcherCount();

  /** The running task's group, unless that is a default one. */
  @Nullable GroupQueues programsGroup;

  private final EngineBackend backend;
  private final Engine engine;

  /** Its forks that it may yet run itself, oldest first. */
  private final Deque<EngineChore> forks = new ArrayDeque<>(0);

  /** Whether the engine has been told of a blocking section, and not of its end. */
  private boolean aside;

  EngineContext(EngineBackend backend) {
    super(Thread.currentThread(), backend.scheduler, NO_SEARCHERS);
    this.backend = backend;
    this.engine = backend.engine;
  }

  /** Call between tasks: the next belongs to this group, and is cancelled with it. */
  void enter(GroupQueues group) {
    GroupQueues.Owner owner = group.owner;
    programsGroup = owner == null ? null : group;
    cursor.scope = owner == null ? null : owner.scope();
  }

  /** Runs a task with this as the thread's context. A context does so once. */
  void run(Runnable task) {
    ExecutionContext outside = current();
    setCurrent(this);
    try {
      runAndTidy(task);
    } finally {
      setCurrent(outside);
      away = true; // A group that it opened may outlive it.
      forks.clear();
    }
  }

  void runAndTidy(Runnable task) {
    try {
      task.run();
    } catch (Throwable failure) {
      backend.scheduler.report(failure);
    }
    tidyAfterChore();
    signalWork(); // For a fork that overflowed the stack before it got here.
    comeBack();
  }

  // Forks.

  /**
   * Moves each fork from the work-stealing queue to the engine, which alone decides what runs next.
   */
  @Override
  protected void signalWork() {
    if (queue().isEmpty()) {
      return;
    }
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      for (StealableChore<?> task = queue().pop(); task != null; task = queue().pop()) {
        while (!forks.isEmpty() && forks.getFirst().task == null) {
          forks.removeFirst();
        }
        send(task);
      }
    }
  }

  private void send(StealableChore<?> task) {
    try {
      EngineChore chore = new EngineChore(backend, backend.orDefault(programsGroup), task);
      forks.addLast(chore);
      backend.send(chore);
    } catch (RuntimeException | OutOfMemoryError refusal) {
      task.run(); // Its group has counted it, and would wait for ever.
    }
  }

  /**
   * Takes back its own newest fork within the group. Other contexts' forks are left to the engine.
   */
  @Override
  protected @Nullable StealableChore<?> stealWithin(ForkGroup group) {
    for (Iterator<EngineChore> newest = forks.descendingIterator(); newest.hasNext(); ) {
      EngineChore chore = newest.next();
      if (!(chore.task instanceof StealableChore<?> task)) {
        newest.remove();
      } else if (task.belongsTo(group) && backend.withdraw(chore) != null) {
        newest.remove();
        return task;
      }
    }
    return null;
  }

  @Override
  protected void listQueue() {}

  @Override
  protected void requestWatch() {}

  @Override
  protected void leave() {}

  // Waiting.

  @Override
  protected void suspend(Waiter waiter, long timeoutNanos) {
    Timers.Timer timer =
        timeoutNanos == Waits.FOREVER
            ? null
            : backend.scheduler.timers().start(timeoutNanos, waiter.timeout());
    try {
      if (waiter.commit()) {
        comeBack();
        while (!waiter.isDecided()) {
          engine.suspend(new EngineWait(backend, waiter));
          waiter.noteInterrupt();
        }
        stepAsideIfBlocking();
      }
    } finally {
      if (timer != null) {
        timer.stop();
      }
    }
  }

  @Override
  protected void resume() {
    engine.resume(thread);
  }

  @Override
  public void yieldNow() {
    comeBack();
    engine.yieldNow();
    stepAsideIfBlocking();
  }

  @Override
  protected void stepAside() {
    if (!aside) {
      aside = true;
      engine.beginBlocking();
    }
  }

  private void stepAsideIfBlocking() {
    if (isBlocking()) {
      stepAside();
    }
  }

  private void comeBack() {
    if (aside) {
      aside = false;
      engine.endBlocking();
    }
  }

  @Override
  protected boolean repay() {
    comeBack();
    engine.checkpoint();
    return false;
  }

  @Override
  public long spinNanos() {
    return 0;
  }

  @Override
  public boolean isDeterministic() {
    return backend.scheduler.isDeterministic();
  }

  @Override
  protected void switchIfDeterministic() {
    if (isDeterministic() && !aside) {
      engine.checkpoint();
    }
  }

  /** Any thread: what the context is doing, for a dump. */
  public String describe() {
    Waiter waiter = waiting;
    return waiter == null ? "running" : "waits for " + WaitSubjects.describe(waiter.subject());
  }
}
