package dev.baton.thread.contexts;

import dev.baton.thread.service.Retry;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler's way from running to terminated. Tasks are not counted, which would cost each an
 * atomic update. Contexts are: it has terminated once it is shut down, no context is in use, and
 * nothing is queued.
 */
public final class Lifecycle {
  private static final long ENTRY = (1L << 32) + 1;
  private static final long TERMINATED = -1;

  /** The scheduler whose life this is. */
  public interface Owner {
    boolean hasQueuedWork();

    /** Called on termination, and again if that ran out of memory. */
    void releaseResources();

    /** Runs a program's callback where nothing else waits for it. */
    void runCallback(String name, Runnable callback);
  }

  private final String name;
  private final Owner owner;

  /**
   * The low half counts those who have entered and not left; the high half counts entries, so that
   * the CAS to {@link #TERMINATED} fails if anyone came and went while the queues were being read.
   */
  private final AtomicLong activity = new AtomicLong();

  /** Timelines that hold off termination for their pending entries, which a close may cancel. */
  private final AtomicInteger timelines = new AtomicInteger();

  /** What a close has left to do once no task is under way. */
  private volatile @Nullable Runnable whenQuiet;

  private final WaitList waiters = new WaitList("a scheduler's termination");

  /** One for each caller, who can then neither complete nor cancel another's. */
  private final Set<CompletableFuture<@Nullable Void>> stages =
      Collections.synchronizedSet(new LinkedHashSet<>());

  private final Retry retry = new Retry(this::tryAgainToTerminate);

  private volatile boolean shutdown;
  private volatile boolean stopping;

  public Lifecycle(String name, Owner owner) {
    this.name = name;
    this.owner = owner;
  }

  public boolean isShutdown() {
    return shutdown;
  }

  public void rejectIfShutdown() {
    if (shutdown) {
      throw rejection();
    }
  }

  public RejectedExecutionException rejection() {
    return new RejectedExecutionException("Scheduler " + name + " has shut down");
  }

  public boolean isStopping() {
    return stopping;
  }

  public boolean isTerminated() {
    return activity.get() == TERMINATED;
  }

  /** Holds off termination until {@link #exit}; false if it is too late. */
  public boolean enter() {
    for (long seen = activity.get(); seen != TERMINATED; seen = activity.get()) {
      if (activity.compareAndSet(seen, seen + ENTRY)) {
        return true;
      }
    }
    return false;
  }

  public void exit() {
    // Pairs with shutDown(), which sets the flag and then enters and exits: the last out sees it.
    long seen = activity.decrementAndGet();
    if ((int) seen == 0 && shutdown) {
      try {
        if (!owner.hasQueuedWork()) {
          becameQuiet(seen);
        }
      } catch (OutOfMemoryError noRoom) {
        retry.defer();
      }
    }
  }

  private void becameQuiet(long seen) {
    Runnable action = whenQuiet;
    if (timelines.get() == 0) {
      if (activity.compareAndSet(seen, TERMINATED)) {
        terminate();
      }
    } else if (action != null) {
      String threadName = name + "-close";
      Runnable callback =
          () -> {
            try {
              action.run();
            } finally {
              exit();
            }
          };
      if (activity.compareAndSet(seen, seen + ENTRY)) {
        whenQuiet = null;
        owner.runCallback(threadName, callback); // It calls the program's listeners.
      }
    }
  }

  /** Runs an action once no task is queued or under way. The caller has entered. */
  public void onceQuiet(Runnable action) {
    whenQuiet = action;
  }

  /** Holds off termination without counting as a task. The caller has entered. */
  public void addTimeline() {
    timelines.incrementAndGet();
  }

  public void removeTimeline() {
    enter(); // So that whoever has read the queues before its last entry was queued reads again.
    timelines.decrementAndGet();
    exit();
  }

  /** Call on finding the queues empty: an outside thread may have emptied them without entering. */
  public void terminateIfQuiet() {
    if (shutdown && enter()) {
      exit();
    }
  }

  private void tryAgainToTerminate() {
    if (isTerminated()) {
      terminate();
    } else {
      terminateIfQuiet();
    }
  }

  /** Refuses new work. The caller has entered, so that its exit tries to terminate. */
  public void shutDown() {
    shutdown = true;
  }

  public void stop() {
    stopping = true;
  }

  private void terminate() {
    owner.releaseResources();
    waiters.wakeAll();
    // Pairs with termination(), which adds its stage and then reads the state.
    if (!stages.isEmpty()) {
      owner.runCallback(name + "-termination", this::completeStages);
    }
  }

  /** Whoever has waited for the termination also finds its stages complete. */
  public boolean awaitTermination(long timeoutNanos) throws InterruptedException {
    boolean terminated = Waits.until(this::isTerminated, List.of(waiters), timeoutNanos);
    if (terminated) {
      completeStages();
    }
    return terminated;
  }

  @SuppressWarnings("CollectionUndefinedEquality") // Stages are told apart by identity.
  public CompletionStage<Void> termination() {
    CompletableFuture<@Nullable Void> stage = new CompletableFuture<>();
    stages.add(stage);
    CompletableFuture<?> unused = stage.whenComplete((result, failure) -> stages.remove(stage));
    if (isTerminated()) {
      stage.complete(null);
    }
    return stage;
  }

  private void completeStages() {
    for (CompletableFuture<@Nullable Void> stage : new ArrayList<>(stages)) {
      stage.complete(null);
    }
  }
}
