package dev.baton.pipeline;

import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run's workers that have no job. The run's lock guards it. */
final class IdleWorkers {
  /** The newest is called first, since it may not have fallen asleep yet. */
  private final Deque<Sleeper> sleepers = new ArrayDeque<>();

  /** Whether one has been called and has not arrived. It will call the next, if there is need. */
  private boolean calling;

  /** Whether a new one is queued and has not arrived. */
  private boolean forking;

  /** One worker's wait for a call. Its methods are used outside the lock. */
  static final class Sleeper {
    private final WaitList waiters = new WaitList("the other stages of a pipeline");
    private volatile boolean called;

    void await() throws InterruptedException {
      Waits.until(() -> called, List.of(waiters), Waits.FOREVER);
    }

    void wake() {
      called = true;
      waiters.wakeAll();
    }
  }

  Sleeper add() {
    Sleeper sleeper = new Sleeper();
    sleepers.push(sleeper);
    return sleeper;
  }

  /** Returns a worker for the caller to wake, unless there is none or one is on its way. */
  @Nullable Sleeper call() {
    Sleeper sleeper = calling ? null : sleepers.poll();
    calling |= sleeper != null;
    return sleeper;
  }

  /**
   * Returns whether the caller must fork a worker. One is always kept spare, for the timer to call
   * if all the others block: a timer cannot fork, as it has no thread-bound state to propagate.
   */
  boolean needsSpare() {
    boolean needed = sleepers.isEmpty() && !calling && !forking;
    forking |= needed;
    return needed;
  }

  void calledWorkerArrived() {
    calling = false;
  }

  void forkedWorkerArrived() {
    forking = false;
  }
}
