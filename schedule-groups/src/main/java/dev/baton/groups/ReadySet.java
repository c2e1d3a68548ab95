package dev.baton.groups;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The groups of a ring, or the queues of a group, that may have work, in the order in which they
 * got it. Idle ones drop out as searches pass them, so that thousands of them cost a search
 * nothing. Any thread may do anything, and searching allocates nothing.
 *
 * <p>A producer adds work and then reads the member's listing; a search clears the listing and then
 * looks for work. One sees the other, and a listing is emptied only after that look, so a member
 * with work is never missing. At worst it is here twice for a moment.
 */
final class ReadySet<T extends ReadySet.Member> {
  static final long NO_HORIZON = Long.MAX_VALUE;

  @SuppressWarnings("rawtypes") // A class literal has no type argument.
  private static final AtomicIntegerFieldUpdater<ReadySet> UNLINKING =
      AtomicIntegerFieldUpdater.newUpdater(ReadySet.class, "unlinking");

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Listing, @Nullable Listing> NEXT =
      AtomicReferenceFieldUpdater.newUpdater(Listing.class, Listing.class, "next");

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Member, @Nullable Listing> LISTING =
      AtomicReferenceFieldUpdater.newUpdater(Member.class, Listing.class, "listing");

  /** Stands before the first member. */
  final Listing<T> start = new Listing<>(this, null);

  /** A hint: the last listing is this one or a later one. */
  private volatile Listing<T> end = start;

  /** One while a thread unlinks. Any other leaves its own listing for later, and never waits. */
  @SuppressWarnings("UnusedVariable") // Read through its updater.
  private volatile int unlinking;

  // Where takeTurn() stands. Racy, which at worst repeats a turn.
  private Listing<T> lastServed = start;
  private long turnHorizon;

  /** A source of work. It is in at most one set. */
  abstract static class Member {
    volatile @Nullable Listing<?> listing;

    abstract boolean hasWork();

    /** Whether it has no work, and will be listed again by whoever gives it some. */
    abstract boolean isIdle();

    final boolean isListed() {
      return listing != null;
    }
  }

  /** One stay of a member in the set. It also marks a place to go on from, even after it ends. */
  static final class Listing<T extends Member> {
    private final ReadySet<T> set;

    /** Null once the stay has ended. */
    volatile @Nullable T member;

    /** Rises along the list. Published by the link to this. */
    long serial;

    /**
     * Once this is unlinked, it points back to its predecessor. Pointing forward, a place that
     * nobody moves on from would keep every later listing from being collected.
     */
    volatile @Nullable Listing<T> next;

    Listing(ReadySet<T> set, @Nullable T member) {
      this.set = set;
      this.member = member;
    }

    /**
     * Returns the first later listing whose member has work and passes a test. It misses none that
     * does so throughout the call, up to the horizon.
     */
    @Nullable Listing<T> find(@Nullable Predicate<? super T> test, long horizon) {
      long passed = serial;
      Listing<T> before = this;
      for (Listing<T> at = next; at != null && at.serial <= horizon; at = before.next) {
        if (at.serial > passed) {
          passed = at.serial;
          T candidate = at.member;
          if (candidate != null && candidate.hasWork()) {
            if (test == null || test.test(candidate)) {
              return at;
            }
          } else if ((candidate == null || delistIfIdle(candidate)) && set.tryUnlink(before, at)) {
            continue;
          }
        }
        before = at;
      }
      return null;
    }

    /** Like {@link #find}, for the member. */
    @Nullable T findMember(@Nullable Predicate<? super T> test) {
      for (Listing<T> at = find(test, NO_HORIZON); at != null; at = at.find(test, NO_HORIZON)) {
        T found = at.member;
        if (found != null) {
          return found;
        }
      }
      return null;
    }
  }

  /** Call after making the member not idle. */
  void list(T member) {
    if (!member.isListed()) {
      add(member, new Listing<>(this, member));
    }
  }

  /** Like {@link #list}, with an unused listing of this set. */
  void add(T member, Listing<T> listing) {
    for (Listing<T> last = end; ; ) {
      Listing<T> next = last.next;
      if (next != null) {
        last = next;
        continue;
      }
      listing.serial = last.serial + 1;
      if (NEXT.compareAndSet(last, null, listing)) {
        break;
      }
    }
    end = listing;
    // Only now, since a producer that finds the member listed relies on searches finding it.
    if (!LISTING.compareAndSet(member, null, listing)) {
      listing.member = null;
    }
  }

  /** Returns whether it did. */
  static boolean delistIfIdle(Member member) {
    Listing<?> listing = member.listing;
    if (listing != null
        && member.isIdle()
        && LISTING.compareAndSet(member, listing, null)
        && (member.isIdle() || !LISTING.compareAndSet(member, null, listing))) {
      listing.member = null;
      return true;
    }
    return false;
  }

  /** The last listing stays, since a producer may be appending to it. */
  private boolean tryUnlink(Listing<T> before, Listing<T> ended) {
    if (ended.member != null || ended.next == null || !UNLINKING.compareAndSet(this, 0, 1)) {
      return false;
    }
    // No call from here on, so a stack overflow cannot leave the flag set.
    boolean linked = before.next == ended && before.serial < ended.serial;
    if (linked) {
      before.next = ended.next;
      ended.next = before;
    }
    unlinking = 0;
    return linked;
  }

  /** Whether no member is listed, with work or without. */
  boolean isEmpty() {
    for (Listing<T> at = start.next; at != null; at = at.next) {
      if (at.member != null) {
        return false;
      }
    }
    return true;
  }

  /** Where a round that begins now ends. Otherwise a stream of newcomers would never let it. */
  long horizon() {
    return end.serial;
  }

  boolean hasWork() {
    return start.find(null, NO_HORIZON) != null;
  }

  /** Also true if it has just delisted one, so that the caller searches and unlinks that. */
  boolean hasWorkBesides(T member) {
    for (Listing<T> at = start.next; at != null; at = at.next) {
      T other = at.member;
      if (other != null && other != member && (other.hasWork() || delistIfIdle(other))) {
        return true;
      }
    }
    return false;
  }

  /** Returns the first member with work that passes a test. */
  @Nullable T first(@Nullable Predicate<? super T> test) {
    return start.findMember(test);
  }

  /** Like {@link #first}, going round once from behind a member of this set or of none. */
  @Nullable T firstAfter(@Nullable T last, @Nullable Predicate<? super T> test) {
    Listing<T> from = placeOf(last);
    T found = from.findMember(test);
    return found != null || from == start ? found : first(test);
  }

  @SuppressWarnings("unchecked") // A listing of this set has a member of its type.
  private Listing<T> placeOf(@Nullable T member) {
    Listing<?> listing = member == null ? null : member.listing;
    return listing != null && listing.set == this ? (Listing<T>) listing : start;
  }

  /** Like {@link #first}, but successive calls return each such member in turn. */
  @Nullable T takeTurn(@Nullable Predicate<? super T> test) {
    Listing<T> next = lastServed.find(test, turnHorizon);
    if (next == null && (next = start.find(test, NO_HORIZON)) != null) {
      turnHorizon = horizon();
    }
    if (next == null) {
      return null;
    }
    lastServed = next;
    T member = next.member;
    return member != null ? member : first(test);
  }

  /** Every member, with work or without. One may come twice. */
  List<T> members() {
    List<T> members = new ArrayList<>();
    long passed = 0;
    for (Listing<T> at = start.next; at != null; at = at.next) {
      T member = at.member;
      if (member != null && at.serial > passed) {
        members.add(member);
      }
      passed = Math.max(passed, at.serial);
    }
    return members;
  }

  /** Goes once round the members that have work, from behind a member of this set or of none. */
  Lap lapAfter(@Nullable T last) {
    return new Lap(placeOf(last));
  }

  /** A position in such a round. */
  final class Lap {
    private final Listing<T> begun;
    private Listing<T> position;
    private boolean wrapped;

    private Lap(Listing<T> begun) {
      this.begun = begun;
      position = begun;
    }

    /** Returns null at the end. */
    @Nullable T next() {
      while (true) {
        Listing<T> next = position.find(null, wrapped ? begun.serial : NO_HORIZON);
        if (next != null) {
          position = next;
          T member = next.member;
          if (member != null) {
            return member;
          }
        } else if (wrapped) {
          return null;
        } else {
          wrapped = true;
          position = start;
        }
      }
    }
  }
}
