package dev.baton.groups;

import dev.baton.groups.ReadySet.Listing;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Divides a scheduler's time among its groups by weight, once any of them has a policy.
 *
 * <p>Each group has a clock that advances by the time that it uses, divided by its weight. Searches
 * pass over a group whose clock has reached a common limit, and the limit moves on once every group
 * with work has. This is deficit round robin (Shreedhar and Varghese, 1995), except that a chore is
 * paid for after it has run. The clocks wrap around, so only their differences have meaning.
 */
public final class GroupShares {
  /** What the heaviest group gets from one move of the limit, and the most that any can save up. */
  private static final long SLICE_NANOS = 1_000_000;

  /** The most that a group can owe, so that one very long chore does not shut it out for longer. */
  private static final long MOST_DEBT_NANOS = 100_000_000;

  /** The ticks of a nanosecond at a weight of 1. At the highest weight, rounding costs 1%. */
  private static final int TICKS = 1_000_000;

  private final SchedulingRing[] rings;
  private final AtomicLong limit = new AtomicLong(1);
  private volatile boolean on;

  /**
   * While tasks wait for a slot, whoever gives those out moves the limit, as it alone sees them.
   */
  private volatile boolean slotsAwaited;

  /** One group's clock. */
  @SuppressWarnings("serial")
  static final class Clock extends AtomicLong {
    /** Racy, as an old rate only delays a change of weight. */
    int ticksPerNano = TICKS;

    void setWeight(int weight) {
      ticksPerNano = TICKS / weight;
    }
  }

  GroupShares(SchedulingRing[] rings) {
    this.rings = rings;
  }

  public boolean isOn() {
    return on;
  }

  void turnOn() {
    on = true;
  }

  public void setSlotsAwaited(boolean awaited) {
    slotsAwaited = awaited;
  }

  /** How far a group is past the limit; negative if it is within its share. */
  public long debtOf(GroupQueues group) {
    return debt(group.clock, group.clock.get(), limit.get());
  }

  private static long debt(Clock clock, long reading, long limit) {
    long debt = reading - limit;
    long credit = -SLICE_NANOS * clock.ticksPerNano;
    // More than can be owed means that the group was idle while the limit wrapped around.
    return debt < credit || debt > MOST_DEBT_NANOS * TICKS ? credit : debt;
  }

  void charge(GroupQueues group, long nanos) {
    Clock clock = group.clock;
    long most = MOST_DEBT_NANOS * clock.ticksPerNano;
    long ticks = Math.min(nanos, MOST_DEBT_NANOS) * clock.ticksPerNano;
    long reading;
    long now;
    long debt;
    do {
      reading = clock.get();
      now = limit.get();
      debt = Math.min(debt(clock, reading, now) + ticks, most);
    } while (!clock.compareAndSet(reading, now + debt));
    if (debt >= 0 && !slotsAwaited) {
      moveLimitUnlessAnyIsWithin(group, group);
    }
  }

  /**
   * Moves the limit just past the least indebted of one group and all that have work queued.
   *
   * @param heaviestWaiting a step too large for this group would be more than it can save up
   */
  public void moveLimitUnlessAnyIsWithin(GroupQueues group, GroupQueues heaviestWaiting) {
    long before = limit.get();
    long least = debtOf(group);
    int heaviest = heaviestWaiting.clock.ticksPerNano;
    for (SchedulingRing ring : rings) {
      for (Listing<GroupQueues> at = ring.groups.start;
          least >= 0 && (at = at.find(null, ReadySet.NO_HORIZON)) != null; ) {
        GroupQueues other = at.member;
        if (other != null) {
          least = Math.min(least, debtOf(other));
          heaviest = Math.min(heaviest, other.clock.ticksPerNano);
        }
      }
    }
    if (least >= 0) {
      limit.compareAndSet(before, before + least + SLICE_NANOS * heaviest);
    }
  }
}
