package dev.baton.groups;

import org.jspecify.annotations.Nullable;

/** A position in the endless round of all rings' groups, nearest ring first. */
final class GroupCursor {
  private final SchedulingRing[] rings;
  private int ringIndex;
  private long lastServed = ReadySet.BEFORE_ALL;

  /** Groups made during a ring's turn wait for the next, or a stream of them would never end it. */
  private long horizon = Long.MAX_VALUE;

  GroupCursor(SchedulingRing home) {
    rings = home.nearestFirst;
  }

  /** Returns the next group with work, and stays before it until it is {@link #served}. */
  @Nullable GroupQueues peek() {
    for (int visits = 0; visits <= rings.length; visits++) {
      GroupQueues group = rings[ringIndex].groups.firstWithWork(lastServed, horizon);
      if (group != null) {
        return group;
      }
      ringIndex = (ringIndex + 1) % rings.length;
      lastServed = ReadySet.BEFORE_ALL;
      horizon = Long.MAX_VALUE;
    }
    return null;
  }

  void served(GroupQueues group) {
    if (horizon == Long.MAX_VALUE) {
      horizon = ReadySet.horizon();
    }
    lastServed = group.id;
  }
}
