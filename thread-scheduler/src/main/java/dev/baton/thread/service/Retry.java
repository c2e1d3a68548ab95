package dev.baton.thread.service;

import dev.baton.groups.GroupQueues;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a step that ran out of memory, and that can be neither undone nor left out. A program's
 * thread may be the one that has to free the memory, so it only {@linkplain #defer defers} the step
 * to the watcher. One of Baton's own that is between tasks may {@linkplain #insist insist}.
 *
 * <p>Nothing here allocates. A lambda does when it is linked or made, so steps are kept in fields.
 */
public final class Retry {
  /** Each failed allocation costs the whole program a full collection. */
  private static final long PAUSE_NANOS = 10_000_000;

  public static final BiConsumer<GroupQueues, Runnable> OFFER =
      new BiConsumer<>() { // A lambda would slow a cold start.
        @Override
        public void accept(GroupQueues group, Runnable chore) {
          group.offer(chore);
        }
      };

  private static volatile @Nullable Retry newestDeferred;
  private static volatile int pauses;

  private final Runnable step;

  // Guarded by the class.
  private boolean deferred;
  private @Nullable Retry older;

  /** The step must be safe to repeat after an {@link OutOfMemoryError}. */
  public Retry(Runnable step) {
    this.step = step;
  }

  /** Call while there is memory, which loading this class takes. */
  static void load() {}

  /** Runs the step, and defers it if there is no memory. */
  public void runOrDefer() {
    try {
      step.run();
    } catch (OutOfMemoryError noRoom) {
      defer();
    }
  }

  /** Has the watcher run the step until it succeeds, and returns at once. */
  public void defer() {
    synchronized (Retry.class) {
      if (!deferred) {
        deferred = true;
        older = newestDeferred;
        newestDeferred = this;
      }
    }
    Watcher.arm();
  }

  /** Watcher only: gives each deferred step one more try. */
  static void runDeferred() {
    if (newestDeferred == null) {
      return;
    }
    pause();
    Retry next = takeDeferred();
    while (next != null) {
      Retry retry = next;
      next = retry.unlink();
      try {
        retry.step.run();
      } catch (OutOfMemoryError | InternalError | LinkageError noRoom) { // As in Watcher.look().
        retry.defer();
      }
    }
  }

  private static synchronized @Nullable Retry takeDeferred() {
    Retry newest = newestDeferred;
    newestDeferred = null;
    return newest;
  }

  private @Nullable Retry unlink() {
    synchronized (Retry.class) {
      Retry next = older;
      older = null;
      deferred = false;
      return next;
    }
  }

  /** Runs a step on this thread until it succeeds. */
  public static <A, B> void insist(BiConsumer<A, B> step, A first, B second) {
    while (true) {
      try {
        step.accept(first, second);
        return;
      } catch (OutOfMemoryError noRoom) {
        pause();
      }
    }
  }

  /** For a thread of Baton's that has run out of memory, and will go round again anyway. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Readers only ask whether it has changed.
  public static void pause() {
    pauses++;
    LockSupport.parkNanos(PAUSE_NANOS);
  }

  /** Keeps changing while Baton's threads are waiting for memory. */
  public static int pauses() {
    return pauses;
  }
}
