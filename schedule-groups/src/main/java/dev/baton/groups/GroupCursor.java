package dev.baton.groups;

import dev.baton.groups.ReadySet.Listing;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A position in the endless round of all rings' groups, nearest ring first. It passes over a group
 * that has used up its share, unless all have.
 */
final class GroupCursor implements Predicate<GroupQueues> {
  private final SchedulingRing home;
  private int ringIndex;
  private Listing<GroupQueues> lastServed;
  private long horizon;

  // What peek() is looking for, and what it found.
  private Wanted wanted = Wanted.ANY;
  private int foundRing;
  private Listing<GroupQueues> found;
  private boolean foundInNewRound;

  GroupCursor(SchedulingRing home) {
    this.home = home;
    ringIndex = home.nearestFirst.length - 1; // At the end of a round.
    lastServed = home.groups.start;
    found = lastServed;
  }

  /** Returns the next such group, and stays before it until it is {@link #served}. */
  @Nullable GroupQueues peek(Wanted kind) {
    if (!home.shares.isOn()) {
      return find(kind);
    }
    wanted = kind;
    GroupQueues group = find(this);
    return group != null || (kind != Wanted.ANY && home.find(Wanted.WITHIN_SHARE) != null)
        ? group
        : find(kind);
  }

  @Override
  public boolean test(GroupQueues group) {
    return group.isWithinShare() && wanted.test(group);
  }

  private @Nullable GroupQueues find(Predicate<GroupQueues> test) {
    SchedulingRing[] rings = home.nearestFirst;
    int index = ringIndex;
    Listing<GroupQueues> from = lastServed;
    for (int visits = 0; visits <= rings.length; ) {
      Listing<GroupQueues> next = from.find(test, visits == 0 ? horizon : ReadySet.NO_HORIZON);
      GroupQueues group = next == null ? null : next.member;
      if (next == null) {
        visits++;
        index = index + 1 == rings.length ? 0 : index + 1;
        from = rings[index].groups.start;
      } else if (group == null) {
        from = next;
      } else {
        foundRing = index;
        found = next;
        foundInNewRound = visits > 0;
        return group;
      }
    }
    return null;
  }

  void served() {
    if (foundInNewRound) {
      ringIndex = foundRing;
      horizon = home.nearestFirst[foundRing].groups.horizon();
    }
    lastServed = found;
  }

  /** Returns the next such group, and moves past it. */
  @Nullable GroupQueues next(Wanted kind) {
    GroupQueues group = peek(kind);
    if (group != null) {
      served();
    }
    return group;
  }
}
