package dev.baton.thread.timer;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Something to do at a deadline; subclasses add what. An entry goes into one {@link DeliQueue}
 * once, and is never reused, so no CAS can mistake it for a later entry.
 */
class Entry {
  private static final int PENDING = 0;
  private static final int TAKEN = 1;
  private static final int TOMBSTONE = 2;

  private static final AtomicIntegerFieldUpdater<Entry> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Entry.class, "state");

  /** From zero to {@link DeliQueue#NEVER}, so that differences cannot overflow. */
  final long deadline;

  /**
   * The next entry down the stack. The producer sets it; then only the consumer changes it, to skip
   * finished entries. It outlives unlinking, so a walker may follow any value that it finds here.
   */
  @Nullable Entry older;

  /** The next entry on the free list. */
  @Nullable Entry nextCancelled;

  /**
   * Its place, from one, among the new entries or later on the free list, which is only a hint to
   * other threads. Zero once it has been popped.
   */
  int height;

  /** How many entries its stripe had accepted with this one. It breaks a tie between deadlines. */
  long sequence;

  // The consumer's, once the entry is pushed.
  @Nullable Entry newer;
  int slot = Agenda.UNFILED;

  private volatile int state;

  Entry(long deadline) {
    this.deadline = deadline;
  }

  /** Lets go of the payload. Called once, by whoever cancelled the entry. */
  void release() {}

  final boolean precedes(Entry other) {
    return DeadlineHeap.before(deadline, sequence, other.deadline, other.sequence) != 0;
  }

  boolean isPending() {
    return state == PENDING;
  }

  final boolean hasTombstone() {
    return state == TOMBSTONE;
  }

  /** Races with {@link #tryTombstone}, so that an entry is delivered or cancelled, never both. */
  final boolean tryTake() {
    return STATE.compareAndSet(this, PENDING, TAKEN);
  }

  final boolean tryTombstone() {
    return STATE.compareAndSet(this, PENDING, TOMBSTONE);
  }

  /** Cancels, after all, an entry that was delivered but could not be run. */
  final void tombstoneTaken() {
    STATE.compareAndSet(this, TAKEN, TOMBSTONE);
  }

  /** For whoever cancelled it: whether it left its stack as if it had never been offered. */
  final boolean wasPopped() {
    return height == 0;
  }

  /** Whatever lies under a marker that the consumer pushed is the consumer's to rearrange. */
  static final class Marker extends Entry {
    /** Whether nothing but markers may be pushed over it. */
    boolean last;

    Marker(boolean last) {
      super(DeliQueue.NEVER);
      this.last = last;
    }

    @Override
    boolean isPending() {
      return false;
    }
  }
}
