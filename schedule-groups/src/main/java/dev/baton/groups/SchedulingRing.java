package dev.baton.groups;

import dev.baton.policy.ChoreQueueKind;
import org.jspecify.annotations.Nullable;

/** A scheduler's schedule groups on one NUMA node. */
public final class SchedulingRing {
  final ReadySet<GroupQueues> groups = new ReadySet<>();

  /** All the scheduler's rings, this one first. Filled before the ring is used. */
  final SchedulingRing[] nearestFirst;

  /** The group that a runnable context was last claimed from, outside any search. Racy. */
  long lastClaimedFrom = ReadySet.BEFORE_ALL;

  private final int node;
  private final ChoreQueueKind kind;
  private final GroupQueues defaultGroup;

  SchedulingRing(int node, int ringCount, ChoreQueueKind kind) {
    this.node = node;
    this.kind = kind;
    this.nearestFirst = new SchedulingRing[ringCount];
    this.defaultGroup = createGroup("default", GroupQueues.ANYWHERE);
    groups.list(defaultGroup);
  }

  public int node() {
    return node;
  }

  public GroupQueues defaultGroup() {
    return defaultGroup;
  }

  public GroupQueues createGroup(String name, int preferredNode) {
    return new GroupQueues(name, this, preferredNode, kind);
  }

  /** Returns the nearest group with work. It misses none that had work throughout the call. */
  public @Nullable GroupQueues findWork() {
    for (SchedulingRing ring : nearestFirst) {
      GroupQueues group = ring.groups.nextWithWork(ReadySet.BEFORE_ALL);
      if (group != null) {
        return group;
      }
    }
    return null;
  }
}
