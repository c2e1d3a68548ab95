package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a scheduler's contexts are made of: its workers' own threads, or threads that those carry.
 */
public interface ContextDriver {
  /**
   * How many contexts there are.
   *
   * @param blocked those in the middle of a task without a seat
   */
  record Counts(int all, int blocked, int spare) {}

  Worker newWorker(String name);

  SerialLane newSerialLane();

  /**
   * Whether each context is a worker. It can then be handed a seat directly, an outside thread can
   * be one too, and whatever it blocks on holds a thread.
   */
  boolean contextsAreWorkers();

  /** The worker of this scheduler that the caller runs on, if any. */
  @Nullable Worker callersWorker();

  /**
   * Whether the caller is in a task and holds a seat, and so goes on running after it has woken
   * another. One that is between tasks may soon be idle, while the other CPUs are busy.
   */
  boolean callerIsBusy();

  /**
   * Makes a task the next of the caller's worker; false unless it has one with a seat, in that
   * group.
   *
   * @param group null for a default one
   */
  boolean tryPushLocal(@Nullable GroupQueues group, Runnable chore);

  /** Whether {@code maxContexts} leaves a worker nothing to do with a seat. */
  boolean holdsBackAllWork();

  /** Watcher only: how long runnable contexts must wait in vain before one runs as overshoot. */
  long rescuePatienceNanos();

  /** Watcher only: lets a runnable context run as overshoot, and returns whether it did. */
  boolean rescue();

  /** Interrupts the contexts, and ends their waits that ignore interrupts. */
  void stopContexts();

  /** The threads that are in the middle of a task. Those that come and go may be missed. */
  Stream<Thread> threadsInTasks();

  /** For dumps: the threads that are not workers. */
  Stream<Thread> carriedThreads();

  /** For dumps: the threads that are mounted at about this moment, by their workers. */
  Map<Thread, Thread> mountedThreads();

  Counts countContexts();
}
