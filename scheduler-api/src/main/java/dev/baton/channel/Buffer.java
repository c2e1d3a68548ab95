package dev.baton.channel;

import dev.baton.internal.Handles;
import dev.baton.internal.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A channel's elements: a bounded, lock-free FIFO for any number of threads.
 *
 * <p>It is an endless row of cells, made in segments and used once. A sender fills the first empty
 * cell with one CAS, and a receiver takes the oldest with one CAS on a count. Neither has a second
 * step for which others would have to wait, as they do in a ring of reused cells. Closing fills a
 * cell with {@link #END}, which nobody passes.
 */
final class Buffer {
  /** What follows the last element. */
  static final Object END = new Object();

  static final int SEGMENT_LENGTH = 64;

  private static final Object TAKEN = new Object();
  private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(Object[].class);

  private final int capacity;
  private final int segmentLength;
  private final Side tail;
  private final Side head;

  Buffer(int capacity, int segmentLength) {
    this.capacity = capacity;
    this.segmentLength = segmentLength;
    Segment first = new Segment(0, segmentLength);
    tail = new Side(first);
    head = new Side(first);
  }

  /** Appends an element if there is room. There is always room for {@link #END}. */
  Attempt offer(Object element) {
    Segment segment = tail.segment;
    for (long position = tail.hint(); ; position++) {
      segment = segmentFrom(segment, position, tail);
      position = Math.max(position, segment.start);
      int index = (int) (position - segment.start);
      Object cell = CELL.getVolatile(segment.cells, index);
      if (cell == null) {
        if (element != END && !hasRoomAt(position)) {
          return Attempt.MUST_WAIT;
        }
        // Pairs with a receiver, who joins the queue of waiters and then reads this cell. The
        // caller reads that queue next, so one of them sees the other.
        cell = CELL.compareAndExchange(segment.cells, index, (Object) null, element);
        if (cell == null) {
          tail.setHint(element == END ? position : position + 1);
          return Attempt.DONE;
        }
      }
      if (cell == END) {
        return Attempt.CLOSED;
      }
    }
  }

  /** Reads the receivers' count only when the room that was last seen has been used up. */
  private boolean hasRoomAt(long position) {
    if (position < tail.limit) {
      return true;
    }
    long limit = head.position + capacity;
    tail.limit = limit;
    return position < limit;
  }

  /** Takes the oldest element. Returns null if there is none, and {@link #END} if none can come. */
  @Nullable Object poll() {
    while (true) {
      Segment segment = head.segment;
      long position = head.position;
      segment = segmentFrom(segment, position, head);
      if (position < segment.start) {
        continue; // Others have taken that one and more.
      }
      int index = (int) (position - segment.start);
      Object cell = CELL.getVolatile(segment.cells, index);
      if (cell == null || cell == END) {
        return cell;
      }
      // Pairs with a sender, who joins the queue of waiters and then reads this count.
      if (head.advanceFrom(position)) {
        segment.cells[index] = TAKEN; // Not null, or a late sender would fill it again.
        return cell;
      }
    }
  }

  /** Whether a poll may find an element or the end. It errs only while others make progress. */
  boolean mayPoll() {
    Segment segment = head.segment;
    long position = head.position;
    return isFilled(segmentFrom(segment, position, head), position);
  }

  /** Whether an offer may find room. It errs only while others make progress. */
  boolean mayOffer() {
    Segment segment = tail.segment;
    // The buffer is full if the last cell that senders may use is filled.
    long last = head.position + capacity - 1;
    while (last >= segment.start + segmentLength) {
      Segment next = segment.next;
      if (next == null || next == segment) {
        return true;
      }
      segment = next;
    }
    return !isFilled(segment, last);
  }

  private static boolean isFilled(Segment segment, long position) {
    return position < segment.start
        || CELL.getVolatile(segment.cells, (int) (position - segment.start)) != null;
  }

  /** Returns a position's segment, or a later one if receivers have left that behind. */
  private Segment segmentFrom(Segment from, long position, Side side) {
    Segment segment = from;
    while (position >= segment.start + segmentLength) {
      Segment next = segment.nextOrNew();
      if (next == segment) {
        next = head.segment;
      }
      if (side.move(segment, next) && side == head) {
        // A dead segment in the old generation would otherwise keep all later ones alive.
        segment.next = segment;
      }
      segment = next;
    }
    return segment;
  }

  private static final class Segment {
    private static final VarHandle NEXT =
        Handles.field(MethodHandles.lookup(), "next", Segment.class);

    final long start;
    final @Nullable Object[] cells;

    /** This segment itself, once receivers have left it. */
    volatile @Nullable Segment next;

    Segment(long start, int length) {
      this.start = start;
      this.cells = new Object[length];
    }

    Segment nextOrNew() {
      Segment known = next;
      if (known != null) {
        return known;
      }
      Segment made = new Segment(start + cells.length, cells.length);
      known = (Segment) NEXT.compareAndExchange(this, (Segment) null, made);
      return known == null ? made : known;
    }
  }

  /** Where the senders are, or the receivers. Each has a cache line of its own. */
  private static final class Side extends Padded {
    private static final VarHandle SEGMENT =
        Handles.field(MethodHandles.lookup(), "segment", Segment.class);
    private static final VarHandle POSITION =
        Handles.field(MethodHandles.lookup(), "position", long.class);

    volatile Segment segment;

    /** At the head, how many elements were taken. At the tail, a hint: no earlier cell is empty. */
    volatile long position;

    /** At the tail: a position below which there is known to be room. */
    volatile long limit;

    Side(Segment segment) {
      this.segment = segment;
    }

    long hint() {
      return (long) POSITION.getAcquire(this);
    }

    /** A release, so that whoever skips cells by this hint comes after their senders. */
    void setHint(long hint) {
      POSITION.setRelease(this, hint);
    }

    boolean advanceFrom(long seen) {
      return POSITION.compareAndSet(this, seen, seen + 1);
    }

    boolean move(Segment from, Segment to) {
      return SEGMENT.compareAndSet(this, from, to);
    }
  }
}
