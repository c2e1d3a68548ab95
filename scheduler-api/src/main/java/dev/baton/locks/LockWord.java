package dev.baton.locks;

import dev.baton.fork.ForkGroup;
import dev.baton.fork.Scopes;
import dev.baton.waiting.ExecutionContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A cooperative lock's holders while nobody waits for it: taking and releasing it are one CAS each.
 * The first task that has to wait closes the word, and the {@link LockQueue} takes over.
 */
final class LockWord {
  /** A release copies the readers that came later, so there must be few. */
  private static final int MOST_READERS = 16;

  private static final AtomicReferenceFieldUpdater<LockWord, @Nullable Object> STATE =
      AtomicReferenceFieldUpdater.newUpdater(LockWord.class, Object.class, "state");
  private static final Object CLOSED = new Object();

  /** It keeps an outside thread's context, so that unlocking on a full heap need not make one. */
  record Holder(
      ExecutionContext context, @Nullable ForkGroup task, boolean shared, @Nullable Holder older) {
    int count() {
      return older == null ? 1 : 1 + older.count();
    }

    /** The newest holder on a context's stack, if that is its running task in the given mode. */
    @Nullable Holder find(ExecutionContext caller, boolean sharedMode) {
      if (context.thread == caller.thread) {
        return shared == sharedMode && task == Scopes.taskOf(caller) ? this : null;
      }
      return older == null ? null : older.find(caller, sharedMode);
    }

    @SuppressWarnings({"ReferenceEquality", "NullAway"}) // The one that leaves is in the list.
    @Nullable Holder without(Holder leaving) {
      return this == leaving ? older : new Holder(context, task, shared, older.without(leaving));
    }
  }

  /** Null if the lock is free, the newest {@link Holder}, or {@link #CLOSED}. */
  private volatile @Nullable Object state;

  boolean tryTake(ExecutionContext context, boolean shared) {
    Object seen = state;
    Holder reader = seen instanceof Holder holder && holder.shared && shared ? holder : null;
    return (seen == null || (reader != null && reader.count() < MOST_READERS))
        && STATE.compareAndSet(
            this, seen, new Holder(context, Scopes.taskOf(context), shared, reader));
  }

  /** Returns false if the word is closed, or the running task does not hold the lock. */
  boolean tryRelease(ExecutionContext context, boolean shared) {
    while (state instanceof Holder newest) {
      Holder own = newest.find(context, shared);
      if (own == null) {
        return false;
      }
      if (STATE.compareAndSet(this, newest, newest.without(own))) {
        return true;
      }
    }
    return false;
  }

  boolean isHeldBy(ExecutionContext context, boolean shared) {
    return state instanceof Holder newest && newest.find(context, shared) != null;
  }

  boolean isClosed() {
    return state == CLOSED;
  }

  @Nullable Holder newestHolder() {
    return state instanceof Holder newest ? newest : null;
  }

  /** Under the queue's monitor, where a holder whose release then fails finds its claim. */
  void tryClose(@Nullable Holder expected) {
    STATE.compareAndSet(this, expected, CLOSED);
  }

  /** Under the queue's monitor. A late withdrawal may find the word open and taken. */
  void reopen() {
    STATE.compareAndSet(this, CLOSED, null);
  }

  List<Thread> threads() {
    List<Thread> threads = new ArrayList<>();
    for (Object next = state; next instanceof Holder holder; next = holder.older) {
      threads.add(holder.context.thread);
    }
    return threads;
  }
}
