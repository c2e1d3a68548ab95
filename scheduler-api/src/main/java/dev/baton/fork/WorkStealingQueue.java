package dev.baton.fork;

import dev.baton.internal.Padded;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A context's stealable chores: the owner pushes and pops at the top, thieves take from the base.
 *
 * <p>This is Chase and Lev's deque (SPAA 2005) with one change. An array takes only as many pushes
 * as it had free slots, and is then replaced. That one rule grows it, shrinks it, keeps it in the
 * young generation, where storing a chore skips the collector's costly barrier, and means that a
 * stolen slot is never used again, so a thief can clear it.
 *
 * <p>A thief can also take a whole batch from a long queue with one CAS. That is safe because an
 * owner who pops to within a batch of the base first changes the base's version, which fails any
 * such CAS.
 *
 * <p>Positions wrap around; only their differences have meaning.
 */
public final class WorkStealingQueue extends Padded {
  /** Each visit of a thief costs the victim cache misses, which outweigh a short task. */
  static final int BATCH_SIZE = 32;

  private static final long VERSION = 1L << 32;
  private static final AtomicLongFieldUpdater<WorkStealingQueue> BASE =
      AtomicLongFieldUpdater.newUpdater(WorkStealingQueue.class, "base");

  private static final StealableChore<?>[] NO_SLOTS = new StealableChore<?>[1];

  private final @Nullable ForkContext owner;
  private final int minimumCapacity;
  private final int batchSize;

  // The owner's copies of top and slots, which it reads without ordering.
  private int ownerTop;
  private @Nullable StealableChore<?>[] ownerSlots = NO_SLOTS;
  private int pushesLeft;

  /** The pushes so far, and those left: counting them this way costs a push nothing. */
  private long pushesAllowed;

  private volatile int top;

  /** The oldest position in the low half, and a version in the high one. */
  private volatile long base;

  private volatile @Nullable StealableChore<?>[] slots = NO_SLOTS;

  /** References are laid out last, so these keep the next object off the counters' cache line. */
  @SuppressWarnings("unused")
  private @Nullable
  Object pad0,
      pad1,
      pad2,
      pad3,
      pad4,
      pad5,
      pad6,
      pad7,
      pad8,
      pad9,
      pad10,
      pad11,
      pad12,
      pad13,
      pad14,
      pad15;

  WorkStealingQueue(ForkContext owner) {
    this(owner, 256, BATCH_SIZE, 0);
  }

  /** Makes a queue that no context owns. The capacity is a power of two. */
  WorkStealingQueue(int minimumCapacity, int batchSize, int firstPosition) {
    this(null, minimumCapacity, batchSize, firstPosition);
  }

  private WorkStealingQueue(
      @Nullable ForkContext owner, int minimumCapacity, int batchSize, int firstPosition) {
    this.owner = owner;
    this.minimumCapacity = minimumCapacity;
    this.batchSize = batchSize;
    ownerTop = firstPosition;
    top = firstPosition;
    base = firstPosition;
  }

  public boolean isEmpty() {
    int first = (int) base;
    return top - first <= 0;
  }

  public int size() {
    int first = (int) base;
    return Math.max(0, top - first);
  }

  /** Owner only. */
  boolean holdsAtLeast(int count) {
    return ownerTop - (int) base >= count;
  }

  /** Owner only: whether {@link #renew} must come before the next push. */
  boolean isSpent() {
    return pushesLeft == 0;
  }

  /** Owner only: whether it can take a stolen batch without {@link #renew}. */
  boolean hasRoomForBatch() {
    return pushesLeft >= batchSize;
  }

  /** Owner only: sends the next push through its context's slow path. */
  public void spend() {
    pushesAllowed -= pushesLeft;
    pushesLeft = 0;
  }

  /** How many chores have been pushed. Another thread may be out by an array's worth. */
  public long pushes() {
    return pushesAllowed - pushesLeft;
  }

  void inheritCount(WorkStealingQueue predecessor) {
    pushesAllowed += predecessor.pushes();
  }

  /** Owner only. Makes no call, so a stack overflow cannot leave it half done. */
  void push(StealableChore<?> chore) {
    @Nullable StealableChore<?>[] array = ownerSlots;
    int position = ownerTop;
    array[position & (array.length - 1)] = chore;
    pushesLeft--;
    ownerTop = position + 1;
    top = position + 1; // Publishes the slot to steal().
  }

  /** Owner only: moves the chores to a fresh array with room for at least as many again. */
  void renew() {
    int first = (int) base;
    int size = ownerTop - first;
    int capacity = Math.max(minimumCapacity, Integer.highestOneBit(size) << 2);
    @Nullable StealableChore<?>[] old = ownerSlots;
    @Nullable StealableChore<?>[] fresh = new StealableChore<?>[capacity];
    for (int position = first; position != ownerTop; position++) {
      fresh[position & (capacity - 1)] = old[position & (old.length - 1)];
    }
    ownerSlots = fresh;
    pushesAllowed += capacity - size - pushesLeft;
    pushesLeft = capacity - size;
    // Pairs with steal(), which moves base and then reads slots: one of the two sees that a stolen
    // chore was copied and clears it, so that it does not stay reachable.
    slots = fresh;
    for (int stolenUpTo = (int) base; first != stolenUpTo; first++) {
      fresh[first & (capacity - 1)] = null;
    }
  }

  /** Owner only: the newest chore, which a thief may be taking. */
  @Nullable StealableChore<?> peek() {
    @Nullable StealableChore<?>[] array = ownerSlots;
    return array[(ownerTop - 1) & (array.length - 1)];
  }

  /** Owner only: takes the newest chore. */
  public @Nullable StealableChore<?> pop() {
    StealableChore<?> chore = peek();
    return chore != null && popIfNewest(chore) ? chore : null;
  }

  /** Owner only: takes the newest chore if it belongs to the group. */
  @Nullable StealableChore<?> popIfOf(ForkGroup group) {
    StealableChore<?> chore = peek();
    return chore != null && chore.group() == group && popIfNewest(chore) ? chore : null;
  }

  /** Owner only: takes a chore if it is the newest, and no thief has. */
  boolean popIfNewest(StealableChore<?> chore) {
    int position = ownerTop - 1;
    @Nullable StealableChore<?>[] array = ownerSlots;
    int slot = position & (array.length - 1);
    if (array[slot] != chore) {
      return false;
    }
    // Pairs with steal(), which reads base and then top: without the store coming before the load,
    // owner and thief could each miss the other and both run the chore.
    top = position;
    int others = position - (int) base;
    if (others > 0 && others != batchSize) {
      ownerTop = position;
    } else {
      try {
        if (!claimNearBase(position)) {
          return false;
        }
      } finally {
        top = ownerTop;
      }
    }
    array[slot] = null;
    return true;
  }

  /** Settles a pop that may race with a thief, who takes either this chore or a batch below it. */
  private boolean claimNearBase(int position) {
    while (true) {
      long seen = base;
      int others = position - (int) seen;
      if (others <= 0) {
        return others == 0 && BASE.compareAndSet(this, seen, seen + 1);
      }
      if (BASE.compareAndSet(this, seen, seen + VERSION)) {
        ownerTop = position;
        return true;
      }
    }
  }

  /**
   * Owner only: takes out the group's chores that lie under others, and all those above them.
   *
   * @return the chores, newest first; empty if the group has none here
   */
  List<StealableChore<?>> popDownTo(ForkGroup group) {
    int deepest = (int) base;
    while (deepest != ownerTop) {
      StealableChore<?> chore = ownerSlots[deepest & (ownerSlots.length - 1)];
      if (chore != null && chore.group() == group) {
        break;
      }
      deepest++;
    }
    List<StealableChore<?>> taken = new ArrayList<>(ownerTop - deepest);
    for (int left = ownerTop - deepest; left > 0; left--) {
      StealableChore<?> chore = pop();
      if (chore != null) {
        taken.add(chore);
      }
    }
    return taken;
  }

  /**
   * Takes the oldest chore. Any thread may.
   *
   * @param within if not null, takes the chore only if it belongs to this group or a descendant
   */
  public @Nullable StealableChore<?> steal(@Nullable ForkGroup within) {
    for (long seen = base; top - (int) seen > 0; seen = base) {
      @Nullable StealableChore<?>[] array = slots;
      StealableChore<?> chore = array[(int) seen & (array.length - 1)];
      if (chore == null) {
        continue; // Someone has taken it, so base has moved on.
      }
      if (within != null && !chore.group().isWithin(within)) {
        return null;
      }
      if (BASE.compareAndSet(this, seen, seen + 1)) {
        forgetStolen((int) seen, chore);
        return chore;
      }
    }
    return null;
  }

  /** Whether the queue is long enough for {@link #stealBatch}. */
  public boolean offersBatch() {
    return size() >= 2 * batchSize;
  }

  /**
   * Takes a batch of the oldest chores, as far as they belong to a group. Any thread may.
   *
   * @return how many it stored; none if the queue is short, or another thread got there first
   */
  int stealBatch(ForkGroup group, StealableChore<?>[] into) {
    long seen = base;
    int first = (int) seen;
    int count = 0;
    if (top - first > batchSize) {
      @Nullable StealableChore<?>[] array = slots;
      for (; count < batchSize; count++) {
        StealableChore<?> chore = array[(first + count) & (array.length - 1)];
        if (chore == null || chore.group() != group) {
          break;
        }
        into[count] = chore;
      }
    }
    if (count == 0 || !BASE.compareAndSet(this, seen, seen + count)) {
      return 0;
    }
    for (int index = 0; index < count; index++) {
      forgetStolen(first + index, into[index]);
    }
    return count;
  }

  private void forgetStolen(int position, StealableChore<?> chore) {
    @Nullable StealableChore<?>[] array = slots;
    if (array[position & (array.length - 1)] == chore) {
      array[position & (array.length - 1)] = null;
    }
    if (owner != null) {
      owner.noteSteal();
    }
  }
}
