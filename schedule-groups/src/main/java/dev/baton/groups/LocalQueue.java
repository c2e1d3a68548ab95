package dev.baton.groups;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The lightweight tasks that a worker submitted to its own scheduler. As in Tokio, the newest runs
 * next, while its data is still in the cache, and the others run oldest first.
 *
 * <p>It is a chain of segments. A cell goes from null to a chore to {@link #TAKEN} and is never
 * used again, so adding takes one store, taking one CAS, and the segments stay in the young
 * generation. Searchers see a chore only once the cell after it is filled. Waking one for the
 * newest would cost a chain of tasks a thread switch for each link; if its owner is slow to run it,
 * the watcher steps in.
 */
final class LocalQueue extends ReadySet.Member {
  /** Bounds how long two tasks that submit each other keep the older ones waiting. */
  private static final int MOST_PICKS_IN_A_ROW = 3;

  /** A worker makes a new queue in each group that it submits in. */
  private static final int FIRST_SEGMENT_SIZE = 8;

  private static final Object TAKEN = new Object();
  private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(Object[].class);

  private static final class Segment {
    final @Nullable Object[] cells;
    volatile @Nullable Segment next;

    /** Every cell before this is taken. Racy, since an old value is only less helpful. */
    int skipTo;

    /** A cell that searchers see though the next is empty, as the watcher has found it waiting. */
    volatile int revealed = -1;

    /** The same, for a cell that the owner has given up running next. */
    volatile int shared = -1;

    Segment(int size) {
      cells = new Object[size];
    }
  }

  /** What only the owner touches, away from the fields that searchers read. */
  private static final class Ends extends Padded {
    Segment oldest;
    int head;
    Segment newest;
    int tail;
    @Nullable Segment spare;

    /**
     * Whether the cell before the tail was filled by {@link #push}, and not yet looked at again.
     */
    boolean hasNext;

    int picksInARow;

    Ends(Segment only) {
      oldest = only;
      newest = only;
    }
  }

  final GroupQueues group;

  /** Whether the owner may push without listing the queue first. */
  volatile boolean attended;

  private final Ends ends;
  private final int segmentSize;

  /** No earlier segment has a chore. Any thread moves it on, and a race may set it back. */
  private volatile Segment first;

  /** The oldest chore at the last {@link #isStuck}. Racy, which at worst costs a turn. */
  private int oldestLastSeen;

  LocalQueue(GroupQueues group, int segmentSize) {
    this.group = group;
    this.segmentSize = segmentSize;
    Segment only = new Segment(Math.min(segmentSize, FIRST_SEGMENT_SIZE));
    ends = new Ends(only);
    first = only;
  }

  // The owner.

  /**
   * Makes a chore the next to run. If this throws, nothing was added.
   *
   * @return whether that showed another to searchers, so that the caller must signal
   */
  boolean push(Runnable chore) {
    Ends own = ends;
    boolean displaces = own.hasNext;
    append(own, chore);
    own.hasNext = true;
    return displaces;
  }

  private void append(Ends own, Object entry) {
    Segment segment = own.newest;
    int position = own.tail;
    if (position == segment.cells.length) {
      segment = grow(own);
      position = 0;
    }
    // Publishes the chore to a taker's read of the cell. On aarch64 HotSpot makes a mere release
    // dearer than this. If the last searcher misses the chore, the watcher finds it.
    CELL.setVolatile(segment.cells, position, entry);
    own.tail = position + 1;
  }

  private Segment grow(Ends own) {
    // An owner that only pushes would otherwise keep every segment that thieves have emptied.
    Segment live = skipTaken();
    if (live != own.oldest) {
      own.oldest = live;
      own.head = 0;
    }
    Segment fresh = own.spare != null ? own.spare : new Segment(segmentSize);
    own.spare = null;
    own.newest.next = fresh;
    own.newest = fresh;
    own.tail = 0;
    own.hasNext = false; // The caller's store may yet overflow the stack.
    return fresh;
  }

  /** Makes sure that so many entries, fewer than a segment holds, can be added without memory. */
  void reserve(int count) {
    Ends own = ends;
    if (own.spare == null && own.tail + count >= own.newest.cells.length) {
      own.spare = new Segment(segmentSize);
    }
  }

  /** Adds chores behind the others, where searchers see them. The caller then signals. */
  void addAll(Runnable[] batch, int from, int to) {
    for (int index = from; index < to; index++) {
      append(ends, batch[index]);
    }
    ends.hasNext = true;
    shareNext();
  }

  /** Shows searchers the newest chore too, and returns whether there was one to show. */
  boolean shareNext() {
    Ends own = ends;
    boolean had = own.hasNext;
    if (had) {
      // Precedes the caller's look for searchers, the last of whom signs off and then looks here.
      own.newest.shared = own.tail - 1;
      own.hasNext = false;
    }
    return had;
  }

  @Nullable Runnable peekNext() {
    Ends own = ends;
    Object cell = own.hasNext ? CELL.getOpaque(own.newest.cells, own.tail - 1) : TAKEN;
    return cell == TAKEN ? null : (Runnable) cell;
  }

  /** Takes the newest chore, if it was pushed to run next and nobody else has taken it. */
  @Nullable Runnable takeNext() {
    Ends own = ends;
    if (!own.hasNext) {
      return null;
    }
    Runnable chore = claimOwn(own.newest.cells, own.tail - 1);
    own.hasNext = false;
    return chore;
  }

  @Nullable Runnable take() {
    Ends own = ends;
    if (own.picksInARow < MOST_PICKS_IN_A_ROW) {
      Runnable chore = takeNext();
      if (chore != null) {
        own.picksInARow++;
        return chore;
      }
    }
    own.picksInARow = 0;
    return takeOldest();
  }

  @Nullable Runnable takeOldest() {
    Ends own = ends;
    Segment segment = own.oldest;
    int position = own.head;
    while (true) {
      for (int end = segment == own.newest ? own.tail : segment.cells.length; position < end; ) {
        Runnable chore = claimOwn(segment.cells, position++);
        if (chore != null) {
          own.head = position;
          own.hasNext &= segment != own.newest || position != own.tail;
          return chore;
        }
      }
      own.head = position;
      if (segment == own.newest) {
        own.hasNext = false;
        return null;
      }
      segment = requireNonNull(segment.next);
      position = 0;
      own.oldest = segment;
      first = segment;
    }
  }

  /** The owner wrote the cell itself, so its CAS need order nothing. */
  private static @Nullable Runnable claimOwn(@Nullable Object[] cells, int position) {
    for (Object cell; (cell = CELL.getOpaque(cells, position)) != TAKEN; ) {
      if (CELL.weakCompareAndSetPlain(cells, position, cell, TAKEN)) {
        return (Runnable) cell;
      }
    }
    return null;
  }

  /** Whether the oldest chore is less than two segments from the newest. */
  boolean isShort() {
    Segment oldest = ends.oldest;
    return oldest == ends.newest || oldest.next == ends.newest;
  }

  // Any thread.

  /** Returns the segment with the oldest chore, or else the last, having moved its hint there. */
  private Segment skipTaken() {
    for (Segment segment = first; ; ) {
      int known = segment.skipTo;
      int position = known;
      while (position < segment.cells.length
          && CELL.getVolatile(segment.cells, position) == TAKEN) {
        position++;
      }
      if (position != known) {
        segment.skipTo = position;
      }
      Segment next = position == segment.cells.length ? segment.next : null;
      if (next == null) {
        return segment;
      }
      first = next;
      segment = next;
    }
  }

  /** Whether the oldest chore is one that searchers do not see, and so is the only one. */
  boolean hasHiddenChore() {
    return count(1, /* sharedOnly= */ false) > count(1, /* sharedOnly= */ true);
  }

  /** Shows searchers the oldest chore, whatever it is. The caller then signals. */
  void reveal() {
    Segment segment = skipTaken();
    segment.revealed = segment.skipTo;
  }

  private static boolean isShared(Segment segment, int position) {
    return segment.revealed == position
        || segment.shared == position
        || (position + 1 < segment.cells.length
            ? CELL.getVolatile(segment.cells, position + 1) != null
            : segment.next != null);
  }

  /**
   * Takes the oldest chores that searchers see: half of them, rounded up, or as many as fit.
   *
   * @return how many it stored
   */
  int stealHalf(Runnable[] into) {
    int wanted = (count(2 * into.length, /* sharedOnly= */ true) + 1) / 2;
    int count = 0;
    for (Runnable chore; count < wanted && (chore = poll()) != null; ) {
      into[count++] = chore;
    }
    return count;
  }

  /** Takes the oldest chore that searchers see. */
  @Nullable Runnable poll() {
    while (true) {
      Segment segment = skipTaken();
      int position = segment.skipTo;
      Object cell =
          position < segment.cells.length ? CELL.getVolatile(segment.cells, position) : TAKEN;
      if (cell == TAKEN) {
        if (position == segment.cells.length && segment.next == null) {
          return null;
        }
      } else if (cell == null || !isShared(segment, position)) {
        return null;
      } else if (CELL.compareAndSet(segment.cells, position, cell, TAKEN)) {
        return (Runnable) cell;
      }
    }
  }

  /** Counts chores, up to a limit. It misses none that is there throughout. */
  int count(int most, boolean sharedOnly) {
    int count = 0;
    for (Segment segment = skipTaken(); segment != null; segment = segment.next) {
      for (int position = segment.skipTo; position < segment.cells.length; position++) {
        Object cell = CELL.getVolatile(segment.cells, position);
        if (cell == null
            || (cell != TAKEN && (!sharedOnly || isShared(segment, position)) && ++count == most)) {
          return count;
        }
      }
    }
    return count;
  }

  /** Takes out the chores that pass a test, the newest included, oldest first. */
  void removeIf(Predicate<Runnable> test, Consumer<Runnable> taker) {
    for (Segment segment = skipTaken(); segment != null; segment = segment.next) {
      for (int position = segment.skipTo; position < segment.cells.length; position++) {
        Object cell = CELL.getVolatile(segment.cells, position);
        if (cell == null) {
          return;
        }
        if (cell != TAKEN
            && test.test((Runnable) cell)
            && CELL.compareAndSet(segment.cells, position, cell, TAKEN)) {
          taker.accept((Runnable) cell);
        }
      }
    }
  }

  /**
   * Whether the oldest chore is the same as at the last call, or its successor if the caller then
   * took it. A queue that moves starves nothing, and is best left to the cache that it is in.
   */
  boolean isStuck() {
    Segment segment = skipTaken();
    int oldest = System.identityHashCode(segment) + segment.skipTo;
    boolean stuck = oldest == oldestLastSeen;
    oldestLastSeen = stuck ? oldest + 1 : oldest;
    return stuck;
  }

  boolean isEmpty() {
    return count(1, /* sharedOnly= */ false) == 0;
  }

  @Override
  boolean hasWork() {
    return count(1, /* sharedOnly= */ true) > 0;
  }

  @Override
  boolean isIdle() {
    return !attended && isEmpty();
  }
}
