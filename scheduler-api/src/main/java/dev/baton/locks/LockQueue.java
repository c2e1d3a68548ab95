package dev.baton.locks;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.Scopes;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a cooperative lock, and who is next, once its {@link LockWord} is not enough. A holder
 * is a task: a thread together with the group it is running.
 *
 * <p>Waiters get the lock in order of arrival. Handing it to each in turn would make every use of a
 * busy lock cost a thread switch, so on a busy lock the next waiter is only invited to try again,
 * and a running task may get there first, though no reader passes a writer. Regular direct
 * hand-overs keep anyone from starving.
 */
public final class LockQueue {
  private static final long HAND_OVER_PERIOD_NANOS = 500_000;

  /** One task's claim on the lock. */
  static final class Claim {
    /** Kept for the same reason as in {@link LockWord.Holder}. */
    final ExecutionContext context;

    final @Nullable ForkGroup task;
    final boolean shared;
    final WaitList waiters;
    volatile boolean granted;
    volatile boolean invited;

    /** A claim that a task lower on the same stack holds. */
    @Nullable Claim below;

    /** The claim that was called right after this one. To follow it twice is harmless. */
    @Nullable Claim nextCalled;

    // Its neighbours while it waits.
    private @Nullable Claim earlier;
    private @Nullable Claim later;

    Claim(LockQueue lock, ExecutionContext context, @Nullable ForkGroup task, boolean shared) {
      this.context = context;
      this.task = task;
      this.shared = shared;
      this.waiters = WaitList.ofContenders(lock);
    }

    boolean isCalled() {
      return granted || invited;
    }
  }

  /** The waiting claims. They link to each other, so that passing the lock on needs no memory. */
  private static final class Line {
    @Nullable Claim first;
    private @Nullable Claim last;
    int writers;

    boolean isEmpty() {
      return first == null;
    }

    void add(Claim claim) {
      writers += claim.shared ? 0 : 1;
      claim.earlier = last;
      if (last == null) {
        first = claim;
      } else {
        last.later = claim;
      }
      last = claim;
    }

    /** Does nothing if the claim is not waiting. */
    void remove(Claim claim) {
      if (claim == first) {
        first = claim.later;
      } else if (claim.earlier != null) {
        claim.earlier.later = claim.later;
      } else {
        return;
      }
      writers -= claim.shared ? 0 : 1;
      if (claim == last) {
        last = claim.earlier;
      } else if (claim.later != null) {
        claim.later.earlier = claim.earlier;
      }
      claim.earlier = null;
      claim.later = null;
    }
  }

  /** Closed exactly while the tables below are in use. */
  final LockWord word = new LockWord();

  // Guarded by this.
  private final Map<Thread, Claim> holders = new HashMap<>(2);
  private final Line waiting = new Line();
  private boolean exclusive;
  private long handedOverAt = System.nanoTime() - HAND_OVER_PERIOD_NANOS;

  /**
   * Takes the lock if it is free; otherwise queues for it, if the caller will wait. A claim that is
   * granted or queued must be withdrawn in the end.
   *
   * @throws IllegalStateException if the wait has no limit and could never end
   */
  synchronized Claim claim(ExecutionContext context, boolean shared, long timeoutNanos) {
    Claim claim = new Claim(this, context, Scopes.taskOf(context), shared);
    takeOverFromWord();
    boolean onThisStack = holders.containsKey(claim.context.thread);
    // A reader passes only a writer that waits for holders who may be waiting for that reader.
    if (admits(claim)
        && (!shared || waiting.writers == 0 || onThisStack || descendsFromHolder(claim))) {
      grant(claim);
    } else if (onThisStack && timeoutNanos == Waits.FOREVER) {
      throw new IllegalStateException(
          "The lock is not reentrant, and this task, or one that waits for it, holds it");
    } else if (timeoutNanos > 0) {
      waiting.add(claim);
    }
    return claim;
  }

  /** Copies the holders before it closes the word, so that running out of memory forgets none. */
  private void takeOverFromWord() {
    while (!word.isClosed()) {
      LockWord.Holder newest = word.newestHolder();
      try {
        adopt(newest);
        word.tryClose(newest);
      } finally {
        if (!word.isClosed()) {
          holders.clear();
        }
      }
    }
  }

  private void adopt(LockWord.@Nullable Holder newest) {
    if (newest != null) {
      adopt(newest.older());
      grant(new Claim(this, newest.context(), newest.task(), newest.shared()));
    }
  }

  /** Answers a call, and returns whether the claim now holds the lock. */
  boolean answer(Claim claim) {
    Claim called;
    synchronized (this) {
      claim.invited = false;
      if (claim.granted || !admits(claim)) {
        return claim.granted;
      }
      waiting.remove(claim);
      grant(claim);
      called = callNext(); // The reader behind a reader.
    }
    wake(called);
    return true;
  }

  /** Ends a claim, whether it holds the lock or is waiting for it. */
  void withdraw(Claim claim) {
    Claim called;
    synchronized (this) {
      if (claim.granted) {
        drop(claim);
      } else {
        waiting.remove(claim);
      }
      called = callNext();
      if (holders.isEmpty() && waiting.isEmpty()) {
        word.reopen();
      }
    }
    wake(called);
  }

  private static void wake(@Nullable Claim called) {
    for (Claim next = called; next != null; next = next.nextCalled) {
      next.waiters.wakeAll();
    }
  }

  /** Returns the calling task's claim. */
  synchronized Claim held(ExecutionContext context, boolean shared) {
    Claim claim = holders.get(context.thread);
    if (claim == null || claim.shared != shared || claim.task != Scopes.taskOf(context)) {
      throw new IllegalMonitorStateException("This task does not hold the lock");
    }
    return claim;
  }

  /** For dumps. */
  public synchronized List<Thread> holders() {
    return holders.isEmpty() ? word.threads() : List.copyOf(holders.keySet());
  }

  private boolean admits(Claim claim) {
    return holders.isEmpty() || (claim.shared && !exclusive);
  }

  /** Each reader that passes lies deeper than one before it, so writers still cannot starve. */
  private boolean descendsFromHolder(Claim claim) {
    for (ForkGroup group = claim.task; group != null; group = group.parent()) {
      for (Claim holder = holders.get(group.openedOn()); holder != null; holder = holder.below) {
        if (holder.task == Scopes.taskOf(group.parent())) {
          return true;
        }
      }
    }
    return false;
  }

  private void grant(Claim claim) {
    try {
      claim.below = holders.put(claim.context.thread, claim);
    } catch (OutOfMemoryError noRoom) {
      // A map grows after it has added a new key.
      if (holders.get(claim.context.thread) != claim) {
        throw noRoom;
      }
    }
    exclusive = !claim.shared;
    claim.granted = true;
  }

  private void drop(Claim claim) {
    if (claim.below == null) {
      holders.remove(claim.context.thread);
    } else {
      holders.put(claim.context.thread, claim.below);
    }
  }

  /** Returns the first of the claims that it called, whose waiters the caller must wake. */
  private @Nullable Claim callNext() {
    Claim first = waiting.first;
    Claim previous = null;
    for (Claim next = first; next != null && admits(next); next = waiting.first) {
      if (previous != null) {
        previous.nextCalled = next;
      }
      previous = next;
      // Readers that follow each other share one hand-over.
      if (!((next != first || isHandOverDue()) && tryHandOver(next))) {
        next.invited = true;
        break;
      }
    }
    return previous == null ? null : first;
  }

  private boolean tryHandOver(Claim next) {
    try {
      grant(next);
    } catch (OutOfMemoryError noRoom) {
      return false; // If there is still none when it answers, its own call fails.
    }
    waiting.remove(next);
    return true;
  }

  private boolean isHandOverDue() {
    if (ExecutionContext.current().isDeterministic()) {
      return true;
    }
    long now = System.nanoTime();
    boolean due = now - handedOverAt >= HAND_OVER_PERIOD_NANOS;
    if (due) {
      handedOverAt = now;
    }
    return due;
  }
}
