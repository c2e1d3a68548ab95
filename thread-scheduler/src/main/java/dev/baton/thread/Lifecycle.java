package dev.baton.thread;

import dev.baton.internal.ExecutionContext;
import dev.baton.internal.WaitList;
import dev.baton.internal.Waits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler's way from running to terminated. Tasks are not counted, which would cost each an
 * atomic update. Contexts are: it has terminated once it is shut down, no context is in use, and
 * nothing is queued.
 */
final class Lifecycle {
  private static final long ENTRY = (1L << 32) + 1;
  private static final long TERMINATED = -1;

  private final ThreadScheduler scheduler;

  /**
   * The low half counts those who have entered and not left; the high half counts entries, so that
   * the CAS to {@link #TERMINATED} fails if anyone came and went while the queues were being read.
   */
  private final AtomicLong activity = new AtomicLong();

  private final WaitList waiters = new WaitList();
  private final CompletableFuture<@Nullable Void> termination = new CompletableFuture<>();
  private volatile boolean shutdown;
  private volatile boolean stopping;

  Lifecycle(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
  }

  boolean isShutdown() {
    return shutdown;
  }

  boolean isStopping() {
    return stopping;
  }

  boolean isTerminated() {
    return activity.get() == TERMINATED;
  }

  /** Holds off termination until {@link #exit}; false if it is too late. */
  boolean enter() {
    for (long seen = activity.get(); seen != TERMINATED; seen = activity.get()) {
      if (activity.compareAndSet(seen, seen + ENTRY)) {
        return true;
      }
    }
    return false;
  }

  void exit() {
    // Pairs with shutDown(), which sets the flag and then enters and exits: the last out sees it.
    long seen = activity.decrementAndGet();
    if ((int) seen == 0
        && shutdown
        && !scheduler.dispatcher.rings.hasWork()
        && activity.compareAndSet(seen, TERMINATED)) {
      terminate();
    }
  }

  /** Refuses new work. The caller has entered, so that its exit tries to terminate. */
  void shutDown() {
    shutdown = true;
  }

  void stop() {
    stopping = true;
  }

  private void terminate() {
    scheduler.releaseResources();
    waiters.wakeAll();
    ExecutionContext context = ExecutionContext.current();
    if (context.home() == scheduler) {
      // A callback that waits must not wait for one of this scheduler's seats.
      context.runBlocking(() -> termination.complete(null));
    } else {
      termination.complete(null);
    }
  }

  boolean awaitTermination(long timeoutNanos) throws InterruptedException {
    Waits.until(this::isTerminated, List.of(waiters), timeoutNanos);
    return completeIfTerminated();
  }

  CompletionStage<Void> termination() {
    completeIfTerminated();
    return termination.minimalCompletionStage();
  }

  /** Whoever has seen the termination also finds the stage complete. */
  private boolean completeIfTerminated() {
    boolean terminated = isTerminated();
    if (terminated) {
      termination.complete(null);
    }
    return terminated;
  }
}
