package dev.baton.groups;

import dev.baton.groups.fifo.ChoreQueue;
import dev.baton.internal.Padded;
import dev.baton.internal.StackHeadroom;
import dev.baton.internal.Waits;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A fixed ring of chores and a run-next slot. Only the owner adds; any thread takes.
 *
 * <p>A taker claims positions by moving the head, and then empties their cells. The owner fills
 * only an empty cell, so a slow taker makes the ring look full but never loses a chore.
 */
final class LocalRing extends Padded {
  private static final AtomicIntegerFieldUpdater<LocalRing> HEAD =
      AtomicIntegerFieldUpdater.newUpdater(LocalRing.class, "head");
  private static final AtomicReferenceFieldUpdater<LocalRing, Runnable> NEXT =
      AtomicReferenceFieldUpdater.newUpdater(LocalRing.class, Runnable.class, "next");

  private final AtomicReferenceArray<@Nullable Runnable> cells;
  private final int mask;
  private volatile int head;
  private volatile int tail;
  private volatile @Nullable Runnable next;

  /** The owner's count of chores taken from the slot. It is here to share the padding. */
  int picksInARow;

  /** The capacity is a power of two. Tests start near the position where indices wrap. */
  LocalRing(int capacity, int firstPosition) {
    cells = new AtomicReferenceArray<>(capacity);
    mask = capacity - 1;
    head = firstPosition;
    tail = firstPosition;
  }

  boolean isEmpty() {
    int first = head;
    return tail == first;
  }

  int size() {
    int first = head;
    return tail - first;
  }

  int head() {
    return head;
  }

  int halfCapacity() {
    return (mask + 1) / 2;
  }

  boolean hasNext() {
    return next != null;
  }

  @Nullable Runnable takeNext() {
    return next == null ? null : NEXT.getAndSet(this, null);
  }

  boolean takeNextIfIs(Runnable chore) {
    return NEXT.compareAndSet(this, chore, null);
  }

  @Nullable Runnable peekNext() {
    return next;
  }

  /** Owner only: fills or empties the slot. Returns whether a chore moved from it to the ring. */
  boolean replaceNext(@Nullable Runnable newer, ChoreQueue overflow) {
    if (next == null) {
      next = newer; // Precedes the caller's look at the watcher, which disarms and then looks here.
      return false;
    }
    Runnable chore = NEXT.getAndSet(this, newer);
    if (chore == null) {
      return false;
    }
    try {
      add(chore, overflow);
    } catch (OutOfMemoryError noRoom) {
      // A newer chore that has been evicted meanwhile is queued, and must not be reported refused.
      if (NEXT.getAndSet(this, chore) == newer) {
        throw noRoom;
      }
    } catch (Error noStack) {
      next = chore; // It was accepted, and this takes no stack.
      throw noStack;
    }
    return true;
  }

  /** Owner only. A full ring first spills its older half. */
  void add(Runnable chore, ChoreQueue overflow) {
    if (!tryAdd(chore)) {
      spill(overflow);
      if (!tryAdd(chore)) {
        overflow.offer(chore);
      }
    }
  }

  /**
   * Owner only: like {@link #add} for each of a batch, with one fence for all that fit. If the
   * ring's size leaves room for the batch, this needs no memory.
   */
  void addAll(Runnable[] batch, int from, int to, ChoreQueue overflow) {
    int position = tail;
    int index = from;
    while (index < to && cells.getOpaque(position & mask) == null) {
      cells.setPlain(position++ & mask, batch[index++]);
    }
    tail = position; // As in tryAdd().
    try {
      for (; index < to; index++) {
        add(batch[index], overflow);
      }
    } catch (OutOfMemoryError noRoom) {
      addWithoutSpilling(batch, index, to);
    }
  }

  /** The ring's size leaves room, so this only waits for takers to empty what they have claimed. */
  private void addWithoutSpilling(Runnable[] batch, int from, int to) {
    for (int index = from; index < to; index++) {
      while (!tryAdd(batch[index])) {
        Waits.yieldToSystem();
      }
    }
  }

  /** Owner only: whether the next {@link #add} is sure not to spill. */
  boolean hasRoom() {
    return cells.getOpaque(tail & mask) == null;
  }

  private boolean tryAdd(Runnable chore) {
    int position = tail;
    // Pairs with take(): the cell is null only once its taker has read it.
    if (cells.getOpaque(position & mask) != null) {
      return false;
    }
    cells.setPlain(position & mask, chore);
    tail = position + 1; // Publishes the cell, and precedes the caller's look for searchers.
    return true;
  }

  private void spill(ChoreQueue overflow) {
    StackHeadroom.require();
    Runnable[] older = new Runnable[halfCapacity()];
    int count = stealHalf(older);
    int moved = 0;
    try {
      for (; moved < count; moved++) {
        overflow.offer(older[moved]);
      }
    } catch (OutOfMemoryError noRoom) {
      addWithoutSpilling(older, moved, count);
      throw noRoom;
    }
  }

  /** Takes the oldest chore. */
  @Nullable Runnable poll() {
    for (int first = head; first != tail; first = head) {
      if (HEAD.compareAndSet(this, first, first + 1)) {
        return take(first);
      }
    }
    return null;
  }

  /** Moves the older half, rounded up, to an array that holds half a ring. Returns how many. */
  int stealHalf(Runnable[] into) {
    while (true) {
      int first = head;
      int size = tail - first;
      int count = Math.min(size - size / 2, into.length);
      if (count == 0 || HEAD.compareAndSet(this, first, first + count)) {
        for (int index = 0; index < count; index++) {
          into[index] = take(first + index);
        }
        return count;
      }
    }
  }

  @SuppressWarnings("NullAway") // A claimed cell was filled before tail passed it.
  private Runnable take(int position) {
    Runnable chore = cells.getOpaque(position & mask);
    cells.setOpaque(position & mask, null);
    return chore;
  }
}
