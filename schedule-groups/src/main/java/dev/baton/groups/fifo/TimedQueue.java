package dev.baton.groups.fifo;

import dev.baton.internal.StackHeadroom;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A chore queue that also knows its size and how long its oldest chore has waited, in constant time
 * and without an object for each chore. Both are estimates: the times are kept beside the queue,
 * and racing producers may mix theirs up.
 */
public final class TimedQueue implements ChoreQueue {
  private static final int FIRST_CAPACITY = 8;
  private static final int KEPT_CAPACITY = 1024;

  private final ChoreQueue chores;
  private final AtomicLong offered = new AtomicLong();
  private final AtomicLong taken = new AtomicLong();

  /** When each queued chore came, by its number. The length is a power of two. */
  private volatile long[] times = new long[FIRST_CAPACITY];

  public TimedQueue(ChoreQueue chores) {
    this.chores = chores;
  }

  @Override
  public void offer(Runnable chore) {
    StackHeadroom.require(); // So that the count follows the chore.
    long[] room = makeRoom();
    long now = System.nanoTime();
    chores.offer(chore);
    long number;
    do {
      number = offered.get();
      room[(int) number & (room.length - 1)] = now;
    } while (!offered.compareAndSet(number, number + 1));
  }

  private long[] makeRoom() {
    long[] old = times;
    long oldest = taken.get();
    int size = size();
    if (size < old.length && (size > 0 || old.length <= KEPT_CAPACITY)) {
      return old;
    }
    long[] fresh = new long[Math.max(FIRST_CAPACITY, 2 * Integer.highestOneBit(size))];
    Arrays.fill(fresh, System.nanoTime());
    for (long number = oldest; number < oldest + size; number++) {
      fresh[(int) number & (fresh.length - 1)] = old[(int) number & (old.length - 1)];
    }
    times = fresh;
    return fresh;
  }

  @Override
  public @Nullable Runnable poll() {
    Runnable chore = chores.poll();
    if (chore != null) {
      taken.incrementAndGet();
    }
    return chore;
  }

  @Override
  public boolean isEmpty() {
    return chores.isEmpty();
  }

  @Override
  public int size() {
    return (int) Math.max(0, offered.get() - taken.get());
  }

  /** Zero if it is empty. */
  public long longestWait(long now) {
    long oldest = taken.get();
    long[] known = times;
    return offered.get() > oldest ? now - known[(int) oldest & (known.length - 1)] : 0;
  }
}
