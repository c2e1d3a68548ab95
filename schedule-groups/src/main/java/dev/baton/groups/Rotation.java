package dev.baton.groups;

import org.jspecify.annotations.Nullable;

/**
 * Serves every source of work in turn: each kind of queue, in each group, in each ring. A search
 * consults it now and then, which bounds how long its own preferences keep anything waiting.
 */
final class Rotation {
  private enum Kind {
    RUNNABLE_CONTEXTS,
    FIFO,
    LOCAL_QUEUES,
    STEAL_QUEUES
  }

  private static final Kind[] KINDS = Kind.values();

  private final GroupCursor cursor;
  private @Nullable GroupQueues group;
  private int nextKind = KINDS.length;

  Rotation(SchedulingRing home) {
    cursor = new GroupCursor(home);
  }

  /** Finishes the current group's turn and, if that yields nothing, begins the next group's. */
  @Nullable Runnable next(ContextQueues own) {
    for (int begun = 0; ; begun++) {
      GroupQueues current = group;
      while (current != null && nextKind < KINDS.length) {
        Runnable chore =
            take(current, KINDS[nextKind++ % KINDS.length], own, /* unattendedOnly= */ false);
        if (chore != null) {
          own.moveTo(current);
          return chore;
        }
      }
      if (begun > 0) {
        return null;
      }
      current = cursor.next(Wanted.ANY);
      group = current;
      if (current == null) {
        return null;
      }

      nextKind = 0;
    }
  }

  /**
   * Serves the next kind of queue that has work in one group.
   *
   * @param unattendedOnly whether to take only chores that no running context will get to by itself
   */
  static @Nullable Runnable nextWithin(
      GroupQueues group, ContextQueues own, boolean unattendedOnly) {
    int last = group.lastKind;
    for (int step = 1; step <= KINDS.length; step++) {
      int kind = (last + step) % KINDS.length;
      Runnable chore = take(group, KINDS[kind], own, unattendedOnly);
      if (chore != null) {
        group.lastKind = kind;
        own.moveTo(group);
        return chore;
      }
    }
    return null;
  }

  private static @Nullable Runnable take(
      GroupQueues group, Kind kind, ContextQueues own, boolean unattendedOnly) {
    return switch (kind) {
      case RUNNABLE_CONTEXTS -> unattendedOnly ? null : group.pollRunnable();
      case FIFO -> own.taker.takeFromFifo(group);
      case LOCAL_QUEUES -> {
        LocalQueue queue = group.localQueues.takeTurn(null);
        yield queue != null && (unattendedOnly || queue.isStuck())
            ? own.taker.takeOneFrom(queue)
            : null;
      }
      case STEAL_QUEUES -> unattendedOnly ? own.taker.takeOrphan(group) : steal(group, own);
    };
  }

  private static @Nullable Runnable steal(GroupQueues group, ContextQueues own) {
    ListedStealQueue victim = group.stealQueues.takeTurn(null);
    return victim == null || own.taker.leavesAlone(victim)
        ? null
        : own.taker.stealOne(group, victim);
  }
}
