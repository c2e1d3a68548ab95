package dev.baton.thread.dispatch;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The due timers that wait in a scheduler's queues. A timeout is needed most when every core is
 * busy, so those that wait too long are run by a worker without a seat.
 */
public final class DueTimers implements Assignment {
  /** With the watcher's rests before and after, a timer then waits 10 ms at most. */
  private static final long OVERDUE_NANOS = 4_000_000;

  /** A sweep at every add would read the very entry that a worker is claiming. */
  private static final int ADDS_PER_SWEEP = 64;

  /** A due timer, which is both in a queue and in this list. Whoever claims it first runs it. */
  @SuppressWarnings("serial")
  public static final class Entry extends AtomicReference<@Nullable Runnable>
      implements Runnable, ChoreWrapper {
    // Guarded by the list.
    private long number;
    private @Nullable Entry later;

    Entry(Runnable timer) {
      super(timer);
    }

    @Override
    public @Nullable Runnable content() {
      return get();
    }

    public @Nullable Runnable claim() {
      return getAndSet(null);
    }

    @Override
    public void run() {
      Runnable timer = claim();
      if (timer != null) {
        timer.run();
      }
    }
  }

  // Guarded by this.
  private volatile @Nullable Entry oldest;
  private @Nullable Entry newest;
  private long added;

  /** How many had been added at {@link #markedAt}. This saves reading the clock for each. */
  private long marked;

  private long markedAt;
  private long lastOverdue;
  private int workers;
  private long lastStartAt;

  synchronized void add(Entry entry) {
    if (added % ADDS_PER_SWEEP == 0) {
      dropClaimed();
    }
    entry.number = ++added;
    if (newest == null) {
      oldest = entry;
    } else {
      newest.later = entry;
    }
    newest = entry;
  }

  private @Nullable Entry dropClaimed() {
    Entry first = oldest;
    while (first != null && first.get() == null) {
      Entry next = first.later;
      first.later = null;
      first = next;
    }
    oldest = first;
    if (first == null) {
      newest = null;
    }
    return first;
  }

  /**
   * Watcher only: returns whether to give this assignment to one more worker. If that fails, the
   * caller calls {@link #ended}. Each one that is stuck in a timer doubles the wait for the next.
   */
  public boolean needsWorker(long now) {
    return oldest != null && isOverdue(now);
  }

  private synchronized boolean isOverdue(long now) {
    Entry first = dropClaimed();
    if (first == null) {
      return false;
    }
    if (first.number > marked || now - markedAt >= OVERDUE_NANOS) {
      lastOverdue = marked;
      marked = added;
      markedAt = now;
    }
    if (first.number > lastOverdue
        || (workers > 0 && now - lastStartAt < OVERDUE_NANOS << Math.min(workers - 1, 20))) {
      return false;
    }
    workers++;
    lastStartAt = now;
    return true;
  }

  @Override
  public synchronized @Nullable Runnable next() {
    lastStartAt = System.nanoTime();
    for (Entry first = dropClaimed();
        first != null && first.number <= lastOverdue;
        first = dropClaimed()) {
      Runnable timer = first.claim();
      if (timer != null) {
        return timer;
      }
    }
    return null;
  }

  synchronized boolean hasOneWorker() {
    return workers == 1;
  }

  @Override
  public synchronized void ended() {
    workers--;
  }
}
