package dev.baton.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A context's stealable chores: the owner pushes and pops at the top, thieves take from the base.
 *
 * <p>This is Chase and Lev's deque (SPAA 2005) with one change. An array takes only as many pushes
 * as it had free slots, and is then replaced. That one rule grows it, shrinks it, keeps it in the
 * young generation, where storing a chore skips the collector's costly barrier, and means that a
 * stolen slot is never used again, so a thief can clear it.
 *
 * <p>Positions wrap around; only their differences have meaning.
 */
public final class WorkStealingQueue extends Padded {
  private static final AtomicIntegerFieldUpdater<WorkStealingQueue> BASE =
      AtomicIntegerFieldUpdater.newUpdater(WorkStealingQueue.class, "base");
  private static final StealableChore<?>[] NO_SLOTS = new StealableChore<?>[1];

  private final @Nullable ExecutionContext owner;
  private final int minimumCapacity;

  // The owner's copies of top and slots, which it reads without ordering.
  private int ownerTop;
  private @Nullable StealableChore<?>[] ownerSlots = NO_SLOTS;
  private int pushesLeft;

  /** The pushes so far, and those left: counting them this way costs a push nothing. */
  private long pushesAllowed;

  private volatile int top;
  private volatile int base;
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

  WorkStealingQueue(ExecutionContext owner) {
    this(owner, 256, 0);
  }

  /** Lets tests reach replacement and wrap-around soon. The capacity is a power of two. */
  WorkStealingQueue(int minimumCapacity, int firstPosition) {
    this(null, minimumCapacity, firstPosition);
  }

  private WorkStealingQueue(
      @Nullable ExecutionContext owner, int minimumCapacity, int firstPosition) {
    this.owner = owner;
    this.minimumCapacity = minimumCapacity;
    ownerTop = firstPosition;
    top = firstPosition;
    base = firstPosition;
  }

  public boolean isEmpty() {
    int first = base;
    return top - first <= 0;
  }

  public int size() {
    int first = base;
    return Math.max(0, top - first);
  }

  /** Owner only. */
  boolean holdsAtLeast(int count) {
    return ownerTop - base >= count;
  }

  /** Owner only: whether {@link #renew} must come before the next push. */
  boolean isSpent() {
    return pushesLeft == 0;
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
    // Publishes the slot to steal(). Volatile so that the caller's read of the searcher count comes
    // after it; the last searcher does the reverse, or the chore would sit beside sleeping workers.
    top = position + 1;
  }

  /** Owner only: moves the chores to a fresh array with room for at least as many again. */
  void renew() {
    int first = base;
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
    for (int stolenUpTo = base; first != stolenUpTo; first++) {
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
    return chore != null && claimNewest() ? chore : null;
  }

  /** Owner only: takes the newest chore if it belongs to the group. */
  @Nullable StealableChore<?> popIfOf(ForkGroup group) {
    StealableChore<?> chore = peek();
    return chore != null && chore.group() == group && claimNewest() ? chore : null;
  }

  /** Owner only: claims the chore that {@link #peek} returned, unless a thief has. */
  boolean claimNewest() {
    int position = ownerTop - 1;
    @Nullable StealableChore<?>[] array = ownerSlots;
    int slot = position & (array.length - 1);
    // Pairs with steal(), which reads base and then top: without the store coming before the load,
    // owner and thief could each miss the other and both run the chore.
    top = position;
    int others = position - base;
    if (others > 0) {
      ownerTop = position;
    } else {
      try {
        if (others < 0 || !BASE.compareAndSet(this, position, position + 1)) {
          return false;
        }
      } finally {
        top = position + 1;
      }
    }
    array[slot] = null;
    return true;
  }

  /**
   * Owner only: takes out the group's chores that lie under others, and all those above them.
   *
   * @return the chores, newest first; empty if the group has none here
   */
  List<StealableChore<?>> popDownTo(ForkGroup group) {
    int deepest = base;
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
    for (int position = base; top - position > 0; position = base) {
      @Nullable StealableChore<?>[] array = slots;
      StealableChore<?> chore = array[position & (array.length - 1)];
      if (chore == null) {
        continue; // Someone has taken it, so base has moved on.
      }
      if (within != null && !chore.group().isWithin(within)) {
        return null;
      }
      if (BASE.compareAndSet(this, position, position + 1)) {
        array = slots;
        if (array[position & (array.length - 1)] == chore) {
          array[position & (array.length - 1)] = null;
        }
        if (owner != null) {
          owner.noteSteal();
        }
        return chore;
      }
    }
    return null;
  }
}
