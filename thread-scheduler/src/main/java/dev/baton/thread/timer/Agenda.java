package dev.baton.thread.timer;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Padded;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The consumer's side of a {@link DeliQueue}: the entries that it has seen, in the order due.
 *
 * <p>A filed entry stays in its stack, for walkers to find, and gets a link back up so that it can
 * be cut out later. Timed entries also go into the heap. Immediate ones are already in order in the
 * stack, so a cursor that climbs it is all they need.
 */
final class Agenda extends Padded {
  // What an entry has for a slot when it is not in the heap.
  static final int UNFILED = -1;
  static final int UNFILED_IMMEDIATE = -2;
  private static final int IMMEDIATE = -3;

  private static final AtomicIntegerFieldUpdater<Agenda> TAKEN =
      AtomicIntegerFieldUpdater.newUpdater(Agenda.class, "taken");

  private final DeadlineHeap heap = new DeadlineHeap();

  /** For each stripe, the marker under which everything is filed. */
  private final Entry[] markers;

  private final int burstSize;

  private @Nullable Entry firstImmediate;

  /** Never empty. Its entries keep the slot that they had, until they are unlinked. */
  private @Nullable Burst burst;

  private long planned = DeliQueue.NEVER;

  /** The time of the last collection. Heap entries up to it are due. */
  private long horizon;

  private volatile int taken;

  /** A heap of {@code burstSize} or more gives up its due entries all at once, if they are many. */
  Agenda(Stripe[] stripes, int burstSize) {
    this.burstSize = burstSize;
    markers = new Entry[stripes.length];
    for (int index = 0; index < stripes.length; index++) {
      markers[index] = stripes[index].top();
    }
  }

  long horizon() {
    return horizon;
  }

  /** Any thread: how many entries {@link #poll} has returned, modulo 2^32. */
  int taken() {
    return taken;
  }

  boolean isEmpty() {
    return firstImmediate == null && burst == null && !heap.hasEntries();
  }

  /** Unlinks the cancelled entries and files the new ones. */
  void collect(Stripe[] stripes, long now) {
    horizon = now;
    for (Stripe stripe : stripes) {
      reap(stripe.takeCancelled());
    }
    heap.tidy();
    fileNew(stripes);
    if (burst == null && heap.isDue(now) && heap.hasBurst(now, burstSize)) {
      Burst due = heap.removeDue(now);
      burst = due.isEmpty() ? null : due;
    }
  }

  boolean hasNew(Stripe[] stripes) {
    for (int index = 0; index < stripes.length; index++) {
      if (stripes[index].top() != markers[index]) {
        return true;
      }
    }
    return false;
  }

  void fileNew(Stripe[] stripes) {
    for (int index = 0; index < stripes.length; index++) {
      if (stripes[index].top() != markers[index]) {
        sweep(index, stripes[index].mark());
      }
    }
  }

  private void reap(@Nullable Entry cancelled) {
    while (cancelled != null) {
      // One that is not filed yet is left to the sweep, which will see its tombstone.
      if (cancelled.slot >= 0) {
        heap.remove(cancelled);
        unlink(cancelled);
      } else if (cancelled.slot == IMMEDIATE) {
        unlink(cancelled);
      }
      Entry next = cancelled.nextCancelled;
      cancelled.nextCancelled = null;
      cancelled = next;
    }
  }

  /** If memory runs out here, nothing is filed yet and the next sweep starts over. */
  private void sweep(int index, Entry marker) {
    Entry floor = markers[index];
    Entry oldest = marker;
    int timed = 0;
    for (Entry entry = marker.older; entry != floor; entry = entry.older) {
      if (requireNonNull(entry).isPending()) {
        link(oldest, entry);
        oldest = entry;
        timed += entry.slot == UNFILED ? 1 : 0;
      }
    }
    heap.reserve(timed);
    link(oldest, floor.older);
    markers[index] = marker;
    for (Entry entry = oldest; entry != marker; entry = requireNonNull(entry.newer)) {
      file(entry);
    }
  }

  private void file(Entry entry) {

    if (entry.slot == UNFILED) {
      heap.add(entry);
    } else {
      entry.slot = IMMEDIATE;
      if (firstImmediate == null) {
        firstImmediate = entry;
      }
    }
  }

  private static void link(Entry newer, @Nullable Entry older) {
    if (newer.older != older) {
      newer.older = older;
    }
    if (older != null) {
      older.newer = newer;
    }
  }

  private void unlink(Entry entry) {
    Entry newer = requireNonNull(entry.newer);
    if (entry == firstImmediate) {
      Entry next = newer;
      while (next != null && next.slot != IMMEDIATE) {
        next = next.newer;
      }
      firstImmediate = next;
    }
    link(newer, entry.older);
    entry.newer = null;
    entry.slot = UNFILED;
  }

  /** Takes the first entry if it is due. An immediate one always is, and so is any before it. */
  @Nullable Entry poll() {
    while (firstImmediate != null || burst != null || heap.isDue(horizon)) {
      Entry first = removeFirst();
      // An entry that was cancelled in a burst stays there, though it has been unlinked.
      if (first != null && first.slot != UNFILED) {
        // Taken before it is unlinked, or a walk could miss an entry that is still pending.
        boolean mine = first.tryTake();
        unlink(first);
        if (mine) {
          TAKEN.lazySet(this, taken + 1);
          return first;
        }
      }
    }
    return null;
  }

  /** Returns the first of the three sources' first entries, or null for a vacant key. */
  private @Nullable Entry removeFirst() {
    Entry first = firstImmediate;
    Burst due = burst;
    if (due != null && (first == null || due.peek().precedes(first))) {
      first = due.peek();
    }
    if (first == null || heap.precedes(first)) {
      return heap.pop();
    }
    if (due != null && first != firstImmediate) {
      due.advance();
      if (due.isEmpty()) {
        burst = null;
      }
    }
    return first;
  }

  /** When the consumer has to look again. */
  long plan() {
    if (burst != null) {
      return horizon;
    }
    if (firstImmediate != null) {
      return firstImmediate.deadline;
    }
    // Timeouts are mostly cancelled oldest first. While an earlier plan stands, finding the true
    // first entry would cost a pop for each of them, and save at most one wake-up.
    if (planned <= horizon || heap.firstDeadline() < planned) {
      heap.dropVacantKeys();
    }
    heap.tidy();
    planned = heap.firstDeadline();
    return planned;
  }
}
