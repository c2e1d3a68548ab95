package dev.baton;

import dev.baton.locks.LockQueue;
import dev.baton.locks.QueuedLock;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/**
 * Locks whose waiters give up their virtual processors. Waiters get them in order of arrival; a
 * running task may take a free lock first, but never so often that a waiter starves.
 *
 * <p>A lock belongs to the task that took it, not to its thread, and is not reentrant: a child task
 * that runs on its parent's stack can neither enter nor unlock it. A wait that could never end for
 * that reason throws {@link IllegalStateException}. Any wait throws {@link
 * java.util.concurrent.CancellationException} if its task is cancelled. Interrupts act as {@link
 * Lock} says.
 *
 * <p>A {@code lock()} that need not wait succeeds even in a cancelled task.
 */
public final class Locks {
  private Locks() {}

  /** Returns a new exclusive lock. Its conditions cooperate too. */
  public static Lock newLock() {
    return new QueuedLock(new LockQueue(), /* shared= */ false);
  }

  /**
   * Returns a new read-write lock, which can be neither upgraded nor downgraded. A reader, and the
   * tasks that it forks, may take the read lock again even while a writer is waiting. A waiting
   * writer keeps all other new readers out.
   */
  public static ReadWriteLock newReadWriteLock() {
    LockQueue queue = new LockQueue();
    return new Pair(
        new QueuedLock(queue, /* shared= */ true), new QueuedLock(queue, /* shared= */ false));
  }

  private record Pair(Lock readLock, Lock writeLock) implements ReadWriteLock {}
}
