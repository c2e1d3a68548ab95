package dev.baton.groups;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A scheduler's schedule groups on one NUMA node. */
public final class SchedulingRing {
  final ReadySet<GroupQueues> groups = new ReadySet<>();

  /** All the scheduler's rings, this one first. Filled before the ring is used. */
  final SchedulingRing[] nearestFirst;

  final SchedulerPolicy policy;
  final GroupShares shares;

  /** The scheduler's time, in which the waits of held tasks are measured. */
  public final LongSupplier clock;

  /** Whether a worker's own submissions start in order, as everyone else's do. */
  final boolean keepsOrder;

  final boolean hasAlgorithm;

  /** A lone worker has nobody to contend with, and a batch would let a turn overtake its FIFO. */
  final boolean takesBatches;

  private final int node;
  private final GroupQueues defaultGroup;

  SchedulingRing(
      int node, int ringCount, SchedulerPolicy policy, GroupShares shares, LongSupplier clock) {
    this.clock = clock;
    this.node = node;
    this.policy = policy;
    this.shares = shares;
    hasAlgorithm = policy.searchAlgorithm().isPresent();
    keepsOrder = hasAlgorithm || policy.protocol() == SchedulingProtocol.FAIR;
    takesBatches = !hasAlgorithm && policy.maxConcurrency() > 1;
    nearestFirst = new SchedulingRing[ringCount];
    defaultGroup = createGroup("default", GroupQueues.ANYWHERE, null);
    groups.list(defaultGroup);
  }

  public int node() {
    return node;
  }

  public GroupQueues defaultGroup() {
    return defaultGroup;
  }

  /**
   * Makes a group in this ring.
   *
   * @param owner null only for the default group
   */
  public GroupQueues createGroup(
      String name, int preferredNode, GroupQueues.@Nullable Owner owner) {
    return new GroupQueues(name, this, preferredNode, owner);
  }

  /** Returns the nearest group with work. It misses none that had work throughout the call. */
  public @Nullable GroupQueues findWork() {
    return find(null);
  }

  /** Never looks at that group's queues, which its workers are writing. */
  boolean hasWorkBesides(GroupQueues group) {
    for (SchedulingRing ring : nearestFirst) {
      if (ring.groups.hasWorkBesides(group)) {
        return true;
      }
    }
    return false;
  }

  /** Like {@link #findWork}, among the groups that pass a test. */
  @Nullable GroupQueues find(@Nullable Predicate<GroupQueues> test) {
    for (SchedulingRing ring : nearestFirst) {
      GroupQueues group = ring.groups.first(test);
      if (group != null) {
        return group;
      }
    }
    return null;
  }
}
