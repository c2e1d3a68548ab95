package dev.baton.thread;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;

/**
 * A task that its waiter starts out of turn leaves a spent entry in a queue, which the next search
 * passes over. One long chore can leave millions while no worker is searching, so it sweeps up.
 */
final class Sweeper {
  /** High enough that ordinary chores never sweep, since that sends live tasks to the back. */
  private static final int MOST_SPENT = 8_192;

  private int spent;

  /** Counts entries that the calling context leaves behind. */
  void noteSpent(HomeContext context, int entries) {
    spent += entries;
    if (spent >= MOST_SPENT) {
      int count = spent;
      spent = 0;
      sweep(context.scheduler.intake, 2L * count);
    }
  }

  private static void sweep(Intake intake, long most) {
    GroupQueues group = intake.callersRing().defaultGroup();
    group.removeLocalIf(Sweeper::isSpent, Runnable::run);
    Runnable end = new End(); // One full turn leaves the live tasks in their order.
    intake.offer(group, end);
    for (long left = most; left > 0; left--) {
      Runnable queued = group.poll();
      Runnable entry = queued == null ? end : Timed.unwrap(queued);
      if (entry == end) {
        return;
      }
      if (isSpent(entry)) {
        entry.run(); // Only gives back its slot, if it has one.
      } else {
        intake.offer(group, entry);
      }
    }
  }

  private static boolean isSpent(Runnable queued) {
    Runnable entry = Timed.unwrap(queued);
    Runnable task = entry instanceof Submission submission ? submission.task : entry;
    return task instanceof TaskFuture<?> future && future.isSpent();
  }

  /** Marks where a sweep began. Being Baton's own, {@code shutdownNow} does not hand it back. */
  private static final class End implements Abandonable {
    @Override
    public void run() {}

    @Override
    public void abandon() {}
  }
}
