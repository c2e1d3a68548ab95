package dev.baton.thread.tasks;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;
import dev.baton.thread.dispatch.ChoreRouter;
import dev.baton.thread.dispatch.HomeContext;
import dev.baton.thread.dispatch.Timed;

/**
 * A task that its waiter starts out of turn leaves a spent entry in a queue, which the next search
 * passes over. One long chore can leave millions while no worker is searching, so it sweeps up.
 */
final class SpentEntries {
  /** High enough that ordinary chores never sweep, since that sends live tasks to the back. */
  private static final int MOST_SPENT = 8_192;

  private SpentEntries() {}

  /** Counts entries that the calling context leaves behind. */
  static void noteSpent(HomeContext context, int entries) {
    int spent = context.spentEntries + entries;
    context.spentEntries = spent < MOST_SPENT ? spent : 0;
    if (spent >= MOST_SPENT) {
      sweep(context.router(), 2L * spent);
    }
  }

  private static void sweep(ChoreRouter router, long most) {
    GroupQueues group = router.orDefault(router.callersGroup());
    group.removeLocalIf(SpentEntries::isSpent, Runnable::run);
    Runnable end = new End(); // One full turn leaves the live tasks in their order.
    router.offer(group, end);
    for (long left = most; left > 0; left--) {
      Runnable queued = group.poll();
      Runnable entry = queued == null ? end : Timed.discard(queued);
      if (entry == end) {
        return;
      }
      if (isSpent(entry)) {
        entry.run(); // Only gives back its slot, if it has one.
      } else {
        router.offer(group, entry);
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
