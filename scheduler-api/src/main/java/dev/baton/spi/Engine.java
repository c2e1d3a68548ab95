package dev.baton.spi;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * The part of a scheduler that decides what runs, where and when. Any thread may call its methods,
 * except those that speak of the calling context. None of them may throw an exception.
 *
 * <p>A <em>context</em> is a thread while it runs one of the engine's chores. Any number may be
 * suspended at once, and queued chores must still start, or tasks that wait for each other
 * deadlock.
 */
public interface Engine {
  /**
   * Has a chore run once, on a thread that is running no other chore and is no worker of another
   * Baton scheduler. What came before this call must happen before the chore. It must not wait for
   * the chore, as the caller may hold a lock. A chore throws no exception, and leaves no interrupt
   * behind.
   */
  void execute(Runnable chore);

  /**
   * Says that a chore has nothing left to do, because its task was cancelled or run by its waiter.
   * An engine may drop it to save memory. If it runs all the same, it returns at once.
   */
  default void withdraw(Runnable chore) {}

  /**
   * Suspends the calling context, and lets other work run in its place. As with {@link
   * java.util.concurrent.locks.LockSupport#park()}, this returns after a {@link #resume}, which may
   * come first; on an interrupt, whose flag it keeps; or for no reason.
   */
  void suspend(Wait wait);

  /** Ends a context's {@link #suspend}, or its next one. The caller may hold a lock. */
  void resume(Thread context);

  /** Lets other ready work run before the calling context goes on. */
  void yieldNow();

  /** Says that the calling context may block outside Baton, until {@link #endBlocking}. */
  default void beginBlocking() {}

  /** Follows each {@link #beginBlocking}, and may wait for the context's turn to go on. */
  default void endBlocking() {}

  /**
   * Offers the engine a place at which to pause the calling context: each fork, join, loop chunk
   * and test for cancellation. A {@linkplain #isDeterministic deterministic} engine also gets one
   * before each submission, message and wait, even a wait that will not block.
   */
  default void checkpoint() {}

  /** How many contexts run at once: one or more. Parallel algorithms split their work by it. */
  int parallelism();

  /** The scheduler's clock. Asked for once. */
  default Timers timers() {
    return Timers.system();
  }

  /**
   * Whether the engine alone decides the order of events. Baton then bases no choice on real time
   * or on past runs, and starts no thread: callbacks become chores too, even after {@link
   * #terminated}. Asked for once.
   */
  default boolean isDeterministic() {
    return false;
  }

  /** The provider for schedulers that this engine's tasks create from policies that name none. */
  default Optional<SchedulerProvider> inheritedProvider() {
    return Optional.empty();
  }

  /**
   * Says that a task's exception has gone into its future.
   *
   * @param retrieved whether the program has had it from there by now
   */
  default void futureFailed(Throwable failure, BooleanSupplier retrieved) {}

  /**
   * Called once, when the scheduler has shut down and has no task left. It must not wait. A
   * submission that raced with the shutdown may still bring a chore, which is empty and may be
   * refused.
   */
  default void terminated() {}

  /** What a suspended context waits for. Any thread may ask. */
  interface Wait {
    /**
     * True from before the {@link Engine#resume}. Test it right before parking, as any lock of the
     * JDK's can use up an early unpark.
     */
    boolean isOver();

    /** Such as "lock" or "the end of a sleep". */
    String description();

    /** The threads that are known to have to move first, such as a lock's holders. */
    List<Thread> awaited();
  }
}
