package dev.baton.thread.tasks;

import static java.util.Objects.requireNonNull;

import dev.baton.groups.AlgorithmChoice;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.GroupShares;
import org.jspecify.annotations.Nullable;

/**
 * The groups whose held tasks wait for one of the scheduler's slots. They get those as a search
 * would choose them: in turn, by weight, or by the policy's algorithm. Guarded by the {@link
 * Admission}.
 */
final class HeldGroups {
  private final GroupShares shares;
  private final @Nullable AlgorithmChoice algorithm;

  /** The groups form a circle, in which the one after this has the next turn. */
  private @Nullable Quota last;

  HeldGroups(GroupShares shares, @Nullable AlgorithmChoice algorithm) {
    this.shares = shares;
    this.algorithm = algorithm;
  }

  /** Gives a group the last turn, unless it has one. */
  void add(Quota quota) {
    if (quota.next != null) {
      return;
    }
    if (last == null) {
      quota.next = quota;
    } else {
      quota.next = last.next;
      last.next = quota;
      shares.setSlotsAwaited(true);
    }
    last = quota;
  }

  /** Takes the task for a free slot. A group drops out if it has none, or is at its own limit. */
  @Nullable Submission poll() {
    for (Quota before = last; before != null; before = last) {
      if (before.next != before) {
        before = algorithm != null ? beforeChosen(before, algorithm) : beforeWithinShare(before);
      }
      Quota first = after(before);
      Submission task = first.hasSlot() ? first.held.poll() : null;
      if (task != null) {
        last = first;
        return task;
      }
      before.next = first.next;
      first.next = null;
      last = before == first ? null : before;
      if (before.next == before) {
        shares.setSlotsAwaited(false);
      }
    }
    return null;
  }

  private Quota beforeWithinShare(Quota start) {
    Quota beforeLeast = start;
    GroupQueues heaviest = start.group;
    Quota before = start;
    do {
      GroupQueues group = after(before).group;
      if (group.isWithinShare()) {
        return before;
      }
      if (shares.debtOf(group) < shares.debtOf(after(beforeLeast).group)) {
        beforeLeast = before;
      }
      if (group.policy().weight() > heaviest.policy().weight()) {
        heaviest = group;
      }
      before = after(before);
    } while (before != start);
    shares.moveLimitUnlessAnyIsWithin(after(beforeLeast).group, heaviest);
    return beforeLeast;
  }

  private static Quota beforeChosen(Quota start, AlgorithmChoice algorithm) {
    Quota before = start;
    do {
      if (!after(before).hasSlot() || after(before).group.heldTasks == 0) {
        return before; // It drops out now, since the algorithm would never choose it.
      }
      before = after(before);
    } while (before != start);
    try {
      do {
        before = after(before);
        algorithm.add(before.group);
      } while (before != start);
    } catch (OutOfMemoryError noRoom) {
      // It chooses among those that fitted, as the slot must go to someone.
    }
    GroupQueues chosen = algorithm.choose();
    for (before = start; chosen != null && after(before).group != chosen; ) {
      before = after(before);
    }
    return before;
  }

  private static Quota after(Quota quota) {
    return requireNonNull(quota.next);
  }
}
