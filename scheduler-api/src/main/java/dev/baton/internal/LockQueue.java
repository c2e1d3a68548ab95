package dev.baton.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a cooperative lock, and who is next. It is handed over in order of arrival, so neither
 * readers nor writers starve. A holder is a task: a thread together with the group it is running.
 */
public final class LockQueue {
  /** One task's claim on the lock. */
  static final class Claim {
    final Thread thread;
    final @Nullable ForkGroup task;
    final boolean shared;
    final WaitList waiters = new WaitList();
    volatile boolean granted;

    /** A claim that a task lower on the same stack holds. */
    @Nullable Claim below;

    Claim(boolean shared) {
      ExecutionContext context = ExecutionContext.current();
      this.thread = context.thread;
      this.task = Scopes.taskOf(context);
      this.shared = shared;
    }
  }

  // Guarded by this.
  private final Map<Thread, Claim> holders = new HashMap<>(2);
  private final Set<Claim> waiting = new LinkedHashSet<>(2);
  private boolean exclusive;

  /**
   * Takes the lock if it is free; otherwise queues for it, if the caller will wait.
   *
   * @throws IllegalStateException if the wait has no limit and could never end
   */
  synchronized Claim claim(boolean shared, long timeoutNanos) {
    Claim claim = new Claim(shared);
    boolean onThisStack = holders.containsKey(claim.thread);
    // A writer in the queue waits for the holders, and they may be waiting for this reader.
    if (admits(claim) && (waiting.isEmpty() || onThisStack || descendsFromHolder(claim))) {
      grant(claim);
    } else if (onThisStack && timeoutNanos == Waits.FOREVER) {
      throw new IllegalStateException(
          "The lock is not reentrant, and this task, or one that waits for it, holds it");
    } else if (timeoutNanos > 0) {
      waiting.add(claim);
    }
    return claim;
  }

  /** Takes back a claim whose wait ended early, whether or not it was granted meanwhile. */
  void withdraw(Claim claim) {
    List<Claim> granted;
    synchronized (this) {
      if (claim.granted) {
        drop(claim);
      } else {
        waiting.remove(claim);
      }
      granted = grantNext();
    }
    wake(granted);
  }

  /** Returns the calling task's claim. */
  synchronized Claim held(boolean shared) {
    ExecutionContext context = ExecutionContext.current();
    Claim claim = holders.get(context.thread);
    if (claim == null || claim.shared != shared || claim.task != Scopes.taskOf(context)) {
      throw new IllegalMonitorStateException("This task does not hold the lock");
    }
    return claim;
  }

  private boolean admits(Claim claim) {
    return holders.isEmpty() || (claim.shared && !exclusive);
  }

  /** Each reader that passes lies deeper than one before it, so writers still cannot starve. */
  private boolean descendsFromHolder(Claim claim) {
    for (ForkGroup group = claim.task; group != null; group = group.parent) {
      for (Claim holder = holders.get(group.openedOn()); holder != null; holder = holder.below) {
        if (holder.task == Scopes.taskOf(group.parent)) {
          return true;
        }
      }
    }
    return false;
  }

  private void grant(Claim claim) {
    claim.below = holders.put(claim.thread, claim);
    exclusive = !claim.shared;
    claim.granted = true;
  }

  private void drop(Claim claim) {
    if (claim.below == null) {
      holders.remove(claim.thread);
    } else {
      holders.put(claim.thread, claim.below);
    }
  }

  private List<Claim> grantNext() {
    if (waiting.isEmpty()) {
      return List.of();
    }
    List<Claim> granted = new ArrayList<>();
    for (Iterator<Claim> queue = waiting.iterator(); queue.hasNext(); ) {
      Claim next = queue.next();
      if (!admits(next)) {
        break;
      }
      queue.remove();
      grant(next);
      granted.add(next);
    }
    return granted;
  }

  private static void wake(List<Claim> granted) {
    for (Claim claim : granted) {
      claim.waiters.wakeAll();
    }
  }
}
