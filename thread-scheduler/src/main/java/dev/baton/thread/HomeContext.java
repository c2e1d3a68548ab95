package dev.baton.thread;

import dev.baton.internal.ExecutionContext;
import org.jspecify.annotations.Nullable;

/** A context that works for a scheduler, whatever kind of thread it is. */
public abstract class HomeContext extends ExecutionContext {
  final ThreadScheduler scheduler;
  final Sweeper sweeper = new Sweeper();

  /** Counts dispatches and resumptions. The watcher's racy reads may only be late. */
  protected int progress;

  /** The innermost future that is running on this stack. */
  @Nullable TaskFuture<?> runningFuture;

  protected HomeContext(Thread thread, ThreadScheduler scheduler) {
    super(thread, scheduler, scheduler.dispatcher.searchers);
    this.scheduler = scheduler;
  }
}
