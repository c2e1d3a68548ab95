package dev.baton.groups.fifo;

import dev.baton.internal.Spin;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A linked list of arrays: one compare-and-set per offer, and one per batch of chores taken. */
final class SegmentedQueue implements ChoreQueue {
  /*
   * A slot goes from null to a chore to SPENT and is never reused, so the filled slots of a segment
   * are always a prefix of it. A producer puts its chore into the first null slot by CAS. Queues
   * that first reserve a slot and then fill it make consumers wait for a producer caught between
   * the two steps; here there is no such moment.
   *
   * A consumer counts filled slots from `taken` onward and claims them by moving `taken` with a
   * CAS. It never reads the producers' cursor, nor they its, so the two sides share a cache line
   * only when the queue is nearly empty.
   *
   * A segment gets a successor only when it is full. Once drained it is linked to itself: a dead
   * segment in the old generation would otherwise keep all its successors from being collected.
   */

  private static final int FIRST_CAPACITY = 8;
  private static final int LARGEST_CAPACITY = 1024;

  private static final Runnable SPENT = new Spent();

  // Field updaters are as fast as variable handles, and a cold JVM links them sooner.
  private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Runnable[].class);
  private static final AtomicReferenceFieldUpdater<SegmentedQueue, Segment> HEAD =
      AtomicReferenceFieldUpdater.newUpdater(SegmentedQueue.class, Segment.class, "head");
  private static final AtomicReferenceFieldUpdater<Segment, Segment> NEXT =
      AtomicReferenceFieldUpdater.newUpdater(Segment.class, Segment.class, "next");
  private static final AtomicIntegerFieldUpdater<Cursors> TAKEN =
      AtomicIntegerFieldUpdater.newUpdater(Cursors.class, "taken");

  private final int largestCapacity;
  private volatile Segment head;

  /** A hint: no earlier segment has room. */
  private volatile Segment tail;

  SegmentedQueue() {
    this(FIRST_CAPACITY, LARGEST_CAPACITY);
  }

  SegmentedQueue(int firstCapacity, int largestCapacity) {
    this.largestCapacity = largestCapacity;
    Segment first = new Segment(firstCapacity);
    head = first;
    tail = first;
  }

  @Override
  public void offer(Runnable chore) {
    Segment segment = tail;
    int index = segment.filled;
    for (int losses = 0; ; ) {
      Runnable[] slots = segment.slots;
      if (index == slots.length) {
        segment = advanceTail(segment);
        index = segment.filled;
      } else if (SLOT.compareAndSet(slots, index, (Runnable) null, chore)) {
        segment.filled = index + 1;
        return;
      } else {
        Spin.backOff(losses++);
        index = Math.max(index, segment.filled);
        index += segment.countFilled(index, slots.length);
      }
    }
  }

  /** Returns a segment after a full one, appending it if need be. */
  private Segment advanceTail(Segment full) {
    if (full.next == null) {
      int capacity = Math.min(2 * full.slots.length, largestCapacity);
      NEXT.compareAndSet(full, null, new Segment(capacity));
    }
    Segment next = full.next;
    Segment later = next == null || next == full ? head : next;
    tail = later;
    return later;
  }

  @Override
  public @Nullable Runnable poll() {
    for (int losses = 0; ; ) {
      Segment segment = head;
      Runnable[] slots = segment.slots;
      int index = segment.taken;
      if (index == slots.length) {
        if (!advanceHead(segment)) {
          return null;
        }
      } else if (!segment.isFilled(index)) {
        return null;
      } else if (TAKEN.compareAndSet(segment, index, index + 1)) {
        Runnable chore = slots[index];
        slots[index] = SPENT;
        return chore;
      } else {
        Spin.backOff(losses++);
      }
    }
  }

  @Override
  public int poll(Runnable[] into, int most) {
    for (int losses = 0; ; ) {
      Segment segment = head;
      Runnable[] slots = segment.slots;
      int index = segment.taken;
      if (index == slots.length) {
        if (!advanceHead(segment)) {
          return 0;
        }
        continue;
      }
      int count = segment.fairShare(index, most);
      if (count == 0) {
        return 0;
      }
      if (TAKEN.compareAndSet(segment, index, index + count)) {
        // No calls from here on: a stack overflow would lose the claimed chores.
        for (int i = 0; i < count; i++) {
          into[i] = slots[index + i];
          slots[index + i] = SPENT;
        }
        return count;
      }
      Spin.backOff(losses++);
    }
  }

  /** Moves the head past a drained segment, or returns false if that is the last one. */
  private boolean advanceHead(Segment drained) {
    Segment next = drained.next;
    if (next == null) {
      return false;
    }
    if (HEAD.compareAndSet(this, drained, next)) {
      drained.next = drained;
    }
    return true;
  }

  @Override
  public boolean isEmpty() {
    while (true) {
      Segment segment = head;
      int index = segment.taken;
      if (index < segment.slots.length) {
        return !segment.isFilled(index);
      }
      if (!advanceHead(segment)) {
        return true;
      }
    }
  }

  @Override
  public int size() {
    long size = 0;
    for (Segment segment = head; segment != null; ) {
      size += Math.max(0, segment.filled - segment.taken);
      Segment next = segment.next;
      segment = next == segment ? null : next;
    }
    return (int) Math.min(size, Integer.MAX_VALUE);
  }

  /** The two cursors, each a cache line away from the other and from the fields that both read. */
  @SuppressWarnings("unused")
  private static class Cursors {
    /** Slots before this one are filled. A hint that racing producers may set back, harmlessly. */
    int filled;

    int p01, p02, p03, p04, p05, p06, p07, p08, p09, p10, p11, p12, p13, p14, p15;

    /** Slots before this one have been claimed by consumers. */
    volatile int taken;

    int q01, q02, q03, q04, q05, q06, q07, q08, q09, q10, q11, q12, q13, q14, q15;
  }

  private static final class Segment extends Cursors {
    final Runnable[] slots;
    volatile @Nullable Segment next;

    Segment(int capacity) {
      slots = new Runnable[capacity];
    }

    /** Pairs with the CAS in offer, so the chore is fully visible to whoever claims this slot. */
    boolean isFilled(int index) {
      return (Object) SLOT.getVolatile(slots, index) != null;
    }

    /** Counts the filled slots from an index onward, up to a limit. */
    int countFilled(int from, int limit) {
      int end = from + Math.min(limit, slots.length - from);
      int index = from;
      while (index < end && isFilled(index)) {
        index++;
      }
      return index - from;
    }

    /** Returns how many slots from an index onward one consumer may claim. */
    int fairShare(int from, int most) {
      int enough = 2 * Math.min(most, slots.length - from) - 1;
      int present = countFilled(from, enough);
      if (present < enough && from + present == slots.length) {
        Segment following = next;
        if (following != null) {
          present += following.countFilled(0, enough - present);
        }
      }
      return (present + 1) / 2;
    }
  }

  /** Marks a slot whose chore was taken. Null would invite a late producer to fill it again. */
  private static final class Spent implements Runnable {
    @Override
    public void run() {
      throw new AssertionError("a spent slot was taken twice");
    }
  }
}
