package dev.baton.groups;

import dev.baton.policy.ChoreQueueKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** All of a scheduler's rings, and so all of its queued work. */
public final class SchedulingRings {
  private final SchedulingRing[] rings;

  /** Where {@link #claimRunnable} looks first. Racy, which at worst repeats a turn. */
  private int nextRing;

  /**
   * Makes a ring for each node.
   *
   * @param distance the distance between two nodes
   */
  public SchedulingRings(List<Integer> nodes, IntBinaryOperator distance, ChoreQueueKind kind) {
    rings = new SchedulingRing[nodes.size()];
    for (int index = 0; index < rings.length; index++) {
      rings[index] = new SchedulingRing(nodes.get(index), rings.length, kind);
    }
    for (int index = 0; index < rings.length; index++) {
      SchedulingRing ring = rings[index];
      // Equally distant rings follow in a circle, so that each node raids a different one first.
      for (int step = 0; step < rings.length; step++) {
        ring.nearestFirst[step] = rings[(index + step) % rings.length];
      }
      if (rings.length > 2) {
        Arrays.sort(
            ring.nearestFirst,
            1,
            rings.length,
            Comparator.comparingInt(other -> distance.applyAsInt(ring.node(), other.node())));
      }
    }
  }

  public int size() {
    return rings.length;
  }

  public SchedulingRing first() {
    return rings[0];
  }

  /** Returns a node's ring, or null if the scheduler has none there. */
  public @Nullable SchedulingRing onNode(int node) {
    for (SchedulingRing ring : rings) {
      if (ring.node() == node) {
        return ring;
      }
    }
    return null;
  }

  /** Returns the ring that an outside thread submits to: always the same, to keep its order. */
  public SchedulingRing inboxOf(Thread thread) {
    return rings.length == 1 ? rings[0] : rings[System.identityHashCode(thread) % rings.length];
  }

  public List<GroupQueues> defaultGroups() {
    return Arrays.stream(rings).map(SchedulingRing::defaultGroup).toList();
  }

  public boolean hasWork() {
    return first().findWork() != null;
  }

  /** Returns a group that has a runnable context, if any has. */
  private @Nullable GroupQueues findRunnable() {
    for (SchedulingRing ring : rings[nextRing].nearestFirst) {
      for (GroupQueues group : ring.groups.withWork(ring.lastClaimedFrom)) {
        if (group.hasRunnable()) {
          return group;
        }
      }
    }
    return null;
  }

  /** Whether there are chores that no running context is going to get to by itself. */
  public boolean hasUnattendedChores() {
    for (SchedulingRing ring : rings) {
      for (GroupQueues group : ring.groups.withWork(ReadySet.BEFORE_ALL)) {
        if (group.hasUnattendedChores()) {
          return true;
        }
      }
    }
    return false;
  }

  public boolean hasRunnable() {
    return findRunnable() != null;
  }

  /** Claims a runnable context from each group in turn, whatever else is queued. */
  public @Nullable RunnableContext claimRunnable() {
    GroupQueues group = findRunnable();
    if (group == null) {
      return null;
    }
    group.ring.lastClaimedFrom = group.id;
    nextRing = (nextRing + 1) % rings.length;
    return group.pollRunnable();
  }

  /** Takes out every lightweight task. */
  public List<Runnable> drain() {
    List<Runnable> chores = new ArrayList<>();
    Consumer<Runnable> taker = chores::add;
    for (SchedulingRing ring : rings) {
      for (GroupQueues group = ring.groups.after(ReadySet.BEFORE_ALL);
          group != null;
          group = ring.groups.after(group.id)) {
        group.drain(taker);
      }
    }
    return chores;
  }
}
