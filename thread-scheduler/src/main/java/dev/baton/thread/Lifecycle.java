package dev.baton.thread;

import dev.baton.internal.Errands;
import dev.baton.internal.WaitList;
import dev.baton.internal.Waits;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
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

  private final WaitList waiters = new WaitList("a scheduler's termination");

  /** One for each caller, who can then neither complete nor cancel another's. */
  private final Queue<CompletableFuture<@Nullable Void>> stages = new ConcurrentLinkedQueue<>();

  private final Retry retry = new Retry(this::tryAgainToTerminate);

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
    if ((int) seen == 0 && shutdown) {
      try {
        if (!scheduler.dispatcher.rings.hasWork() && activity.compareAndSet(seen, TERMINATED)) {
          terminate();
        }
      } catch (OutOfMemoryError noRoom) {
        retry.defer();
      }
    }
  }

  private void tryAgainToTerminate() {
    if (enter()) {
      exit();
    } else {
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
    // Pairs with termination(), which adds its stage and then reads the state.
    if (!stages.isEmpty()) {
      Errands.run(scheduler.policy().name() + "-termination", this::completeStages);
    }
  }

  /** Whoever has waited for the termination also finds its stages complete. */
  boolean awaitTermination(long timeoutNanos) throws InterruptedException {
    boolean terminated = Waits.until(this::isTerminated, List.of(waiters), timeoutNanos);
    if (terminated) {
      completeStages();
    }
    return terminated;
  }

  CompletionStage<Void> termination() {
    CompletableFuture<@Nullable Void> stage = new CompletableFuture<>();
    stages.add(stage);
    if (isTerminated()) {
      stage.complete(null);
      stages.removeIf(CompletableFuture::isDone);
    }
    return stage;
  }

  private void completeStages() {
    for (CompletableFuture<@Nullable Void> stage : stages) {
      stage.complete(null);
    }
    stages.removeIf(CompletableFuture::isDone);
  }
}
