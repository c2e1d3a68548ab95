package dev.baton.groups;

import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** All of a scheduler's rings, and so all of its queued work. */
public final class SchedulingRings {
  public final GroupShares shares;

  private final SchedulingRing[] rings;

  /** Where {@link #claimRunnable} looks first. Racy, which at worst repeats a turn. */
  private int nextRing;

  /**
   * Makes a ring for each node.
   *
   * @param distance the distance between two nodes
   */
  public SchedulingRings(List<Integer> nodes, IntBinaryOperator distance, SchedulerPolicy policy) {
    this(nodes, distance, policy, System::nanoTime);
  }

  /** Makes a ring for each node, for a scheduler with a clock of its own. */
  public SchedulingRings(
      List<Integer> nodes, IntBinaryOperator distance, SchedulerPolicy policy, LongSupplier clock) {
    rings = new SchedulingRing[nodes.size()];
    shares = new GroupShares(rings);
    for (int index = 0; index < rings.length; index++) {
      rings[index] = new SchedulingRing(nodes.get(index), rings.length, policy, shares, clock);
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

  public boolean has(Wanted wanted) {
    return first().find(wanted) != null;
  }

  public boolean hasRunnable() {
    return has(Wanted.RUNNABLE_CONTEXTS);
  }

  /** Claims a runnable context from each group in turn, whatever else is queued. */
  public @Nullable RunnableContext claimRunnable() {
    for (SchedulingRing ring : rings[nextRing].nearestFirst) {
      GroupQueues group = ring.groups.takeTurn(Wanted.RUNNABLE_CONTEXTS);
      if (group != null) {
        nextRing = (nextRing + 1) % rings.length;
        return group.pollRunnable();
      }
    }
    return null;
  }

  /** Takes out every lightweight task. */
  public List<Runnable> drain() {
    List<Runnable> chores = new ArrayList<>();
    drain((group, chore) -> chores.add(chore));
    return chores;
  }

  public void drain(BiConsumer<GroupQueues, Runnable> taker) {
    for (SchedulingRing ring : rings) {
      for (GroupQueues group : ring.groups.members()) {
        group.drain(chore -> taker.accept(group, chore));
      }
    }
  }
}
