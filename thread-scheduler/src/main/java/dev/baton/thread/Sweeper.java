package dev.baton.thread;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;

/**
 * A task that its waiter runs out of turn leaves a spent entry in a queue, which the next search
 * passes over. One long chore can leave millions while no worker is searching, so it sweeps up.
 */
final class Sweeper {
  /** High enough that ordinary chores never sweep, since that sends live tasks to the back. */
  private static final int MOST_SPENT = 8_192;

  private int chore;
  private int spent;

  /** Counts one more spent entry of the calling context's. */
  void noteSpent(HomeContext context) {
    if (chore != context.progress) {
      chore = context.progress;
      spent = 0;
    }
    if (++spent == MOST_SPENT) {
      spent = 0;
      sweep(context.scheduler.intake);
    }
  }

  /** Whether the calling context's chore has left any entry behind. */
  boolean isRunningOutOfTurn(HomeContext context) {
    return chore == context.progress && spent > 0;
  }

  private static void sweep(Intake intake) {
    GroupQueues group = intake.callersRing().defaultGroup();
    Runnable end = new End(); // One full turn leaves the live tasks in their order.
    intake.offer(group, end);
    for (int left = 2 * MOST_SPENT; left > 0; left--) {
      Runnable queued = group.poll();
      Runnable entry = queued == null ? end : Timed.unwrap(queued);
      if (entry == end) {
        return;
      }
      Runnable task = entry instanceof Submission submission ? submission.task : entry;
      if (task instanceof TaskFuture<?> future && future.isSpent()) {
        entry.run(); // Only gives back its slot, if it has one.
      } else {
        intake.offer(group, entry);
      }
    }
  }

  /** Marks where a sweep began. Being Baton's own, {@code shutdownNow} does not hand it back. */
  private static final class End implements Abandonable {
    @Override
    public void run() {}

    @Override
    public void abandon() {}
  }
}
