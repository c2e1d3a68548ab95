package dev.baton.groups;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The groups of a ring, or the queues of a group, that may have work, in order of creation. Idle
 * ones drop out as searches pass them, so that thousands of them cost a search nothing.
 *
 * <p>A producer adds work and then reads the member's listing; a search clears the listing and then
 * looks for work. One sees the other, and a listing leaves the set only after that look, so a
 * member with work is never missing. At worst it is here twice for a moment.
 */
final class ReadySet<T extends ReadySet.Member> {
  static final long BEFORE_ALL = -1;

  private static final long CHANGE = 1L << 32;
  private static final int SHORT = 8;
  private static final AtomicLong SERIALS = new AtomicLong();

  private final ConcurrentSkipListSet<Listing> listings = new ConcurrentSkipListSet<>();

  /**
   * The size in the low half and a count of changes in the high one. Every search reads it first,
   * which orders the set's weaker reads after the producer's add.
   */
  private final AtomicLong stamp = new AtomicLong();

  /**
   * Spares the searches of a short set the skip list. Racy, but immutable and checked by its stamp.
   */
  private @Nullable Snapshot snapshot;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Snapshot(long stamp, Listing[] listings) {}

  /** A source of work. It is in at most one set. */
  abstract static class Member {
    final long id = SERIALS.getAndIncrement();
    private final AtomicReference<@Nullable Listing> listing = new AtomicReference<>();

    abstract boolean hasWork();

    /** Whether it has no work, and will be listed again by whoever gives it some. */
    abstract boolean isIdle();

    final boolean isListed() {
      return listing.get() != null;
    }
  }

  private static final class Listing implements Comparable<Listing> {
    final @Nullable Member member;
    final long id;
    final long serial;

    Listing(@Nullable Member member, long id, long serial) {
      this.member = member;
      this.id = id;
      this.serial = serial;
    }

    @Override
    public int compareTo(Listing other) {
      return id != other.id ? Long.compare(id, other.id) : Long.compare(serial, other.serial);
    }
  }

  /** An id above that of every member made so far. */
  static long horizon() {
    return SERIALS.get();
  }

  boolean isEmpty() {
    return (int) stamp.get() == 0;
  }

  /** Call after making the member not idle. */
  void list(Member member) {
    if (!member.isListed()) {
      Listing listing = new Listing(member, member.id, SERIALS.getAndIncrement());
      listings.add(listing);
      stamp.addAndGet(CHANGE + 1);
      if (!member.listing.compareAndSet(null, listing)) {
        remove(listing);
      }
    }
  }

  void delistIfIdle(Member member) {
    Listing listing = member.listing.get();
    if (listing != null
        && member.isIdle()
        && member.listing.compareAndSet(listing, null)
        && (member.isIdle() || !member.listing.compareAndSet(null, listing))) {
      remove(listing);
    }
  }

  private void remove(Listing listing) {
    listings.remove(listing);
    stamp.addAndGet(CHANGE - 1);
    snapshot = null;
  }

  /** Returns the first listed member after an id, whether or not it has work. */
  @SuppressWarnings("unchecked") // Only members of type T are listed.
  @Nullable T after(long id) {
    long seen = stamp.get();
    if ((int) seen == 0) {
      return null;
    }
    Listing next =
        (int) seen <= SHORT
            ? firstAfter(id, snapshotAt(seen))
            : listings.higher(new Listing(null, id, Long.MAX_VALUE));
    return next == null ? null : (T) next.member;
  }

  private Listing[] snapshotAt(long seen) {
    Snapshot known = snapshot;
    if (known == null || known.stamp != seen) {
      known = new Snapshot(seen, listings.toArray(new Listing[0]));
      snapshot = known;
    }
    return known.listings;
  }

  private static @Nullable Listing firstAfter(long id, Listing[] sorted) {
    for (Listing listing : sorted) {
      if (listing.id > id) {
        return listing;
      }
    }
    return null;
  }

  /** Returns the first member with work whose id is above {@code from} and at most {@code to}. */
  @Nullable T firstWithWork(long from, long to) {
    for (T member = after(from); member != null && member.id <= to; member = after(member.id)) {
      if (member.hasWork()) {
        return member;
      }
      delistIfIdle(member);
    }
    return null;
  }

  boolean hasWork() {
    return firstWithWork(BEFORE_ALL, Long.MAX_VALUE) != null;
  }

  /** Returns the next member with work after an id, going round once. */
  @Nullable T nextWithWork(long id) {
    T member = firstWithWork(id, Long.MAX_VALUE);
    return member != null || id == BEFORE_ALL ? member : firstWithWork(BEFORE_ALL, id);
  }

  /** Goes once round the members that have work, starting after an id. */
  Iterable<T> withWork(long start) {
    return new Lap(start);
  }

  @SuppressWarnings("IterableAndIterator") // Made for one loop.
  private final class Lap implements Iterable<T>, Iterator<T> {
    private final long start;
    private long position;
    private boolean wrapped;
    private @Nullable T next;

    Lap(long start) {
      this.start = start;
      this.position = start;
    }

    @Override
    public Iterator<T> iterator() {
      return this;
    }

    @Override
    public boolean hasNext() {
      if (next == null && !wrapped) {
        next = firstWithWork(position, Long.MAX_VALUE);
        if (next == null) {
          wrapped = true;
          position = BEFORE_ALL;
        }
      }
      if (next == null) {
        next = firstWithWork(position, start);
      }
      return next != null;
    }

    @Override
    public T next() {
      T member = hasNext() ? next : null;
      if (member == null) {
        throw new NoSuchElementException();
      }
      position = member.id;
      next = null;
      return member;
    }
  }
}
