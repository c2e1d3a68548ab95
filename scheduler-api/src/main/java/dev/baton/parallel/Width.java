package dev.baton.parallel;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.parallel.Partitioning.Kind;
import dev.baton.waiting.ExecutionContext;
import org.jspecify.annotations.Nullable;

/**
 * Limits how many contexts are inside one loop, whether they compute or block. The caller has the
 * first place. A loop over a collection shares its width with the loops over its parts.
 */
final class Width {
  private final int limit;

  /** Whether the program asked for this width, which says that the iterations block. */
  private final boolean requested;

  /** Written under the lock. */
  private volatile int taken = 1;

  /** Parts that wait for a place, newest first. Guarded by this. */
  private @Nullable Waiting waiting;

  private record Waiting(TaskGroup group, Action part, @Nullable Waiting older) {}

  Width(Partitioning partitioning, Scheduler scheduler) {
    requested = partitioning.kind() == Kind.CONCURRENT;
    limit = requested ? partitioning.width() : scheduler.virtualProcessorCount();
  }

  boolean hasRoom() {
    return taken < limit;
  }

  synchronized boolean tryTakePlace() {
    boolean free = hasRoom();
    if (free) {
      taken = taken + 1;
    }
    return free;
  }

  /** For a loop's helper: its place goes to a part that waits for one. */
  void leavePlace() {
    Waiting next = takeWaitingOrLeave();
    if (next != null) {
      fork(next.group, next.part);
    }
  }

  /** Runs a part in a place that was taken for it. */
  void runAsHelper(ExecutionContext context, Action part) throws Exception {
    boolean expected = context.expectsBlocking;
    context.expectsBlocking = expected || requested;
    try {
      part.run();
    } finally {
      context.expectsBlocking = expected;
    }
  }

  /** Called from a part: forks another if there is room, and otherwise keeps it for later. */
  void offer(TaskGroup group, Action part) {
    synchronized (this) {
      if (!tryTakePlace()) {
        waiting = new Waiting(group, part, waiting);
        return;
      }
    }
    fork(group, part);
  }

  private void fork(TaskGroup group, Action part) {
    group.run(() -> runAsHelper(ExecutionContext.current(), () -> runParts(part)));
  }

  /** Runs a part in the caller's place, then those that wait for one, and then leaves it. */
  void runParts(Action first) throws Exception {
    first.run();
    for (Waiting next = takeWaitingOrLeave(); next != null; next = takeWaitingOrLeave()) {
      Cancellation.check();
      next.part.run();
    }
  }

  private synchronized @Nullable Waiting takeWaitingOrLeave() {
    Waiting newest = waiting;
    if (newest == null) {
      taken = taken - 1;
    } else {
      waiting = newest.older;
    }
    return newest;
  }
}
