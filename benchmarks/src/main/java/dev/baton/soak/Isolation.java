package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** What a task does to its thread must not reach the task that waits for it. */
final class Isolation {
  private static final ThreadLocal<@Nullable Object> LOCAL = new ThreadLocal<>();

  private Isolation() {}

  /** A recursion through futures, which has to get through under any limit. */
  static void acrossFutures(Play play, Dice dice) throws Exception {
    int depth = dice.size(12);
    Dice own = dice.split();
    int reached = play.scheduler.submit(() -> descend(play, depth, own)).get();
    require(reached == depth, "A recursion through futures has a wrong result");
  }

  private static int descend(Play play, int depth, Dice dice) throws Exception {
    int reached = depth == 0 ? 0 : awaitChild(play, () -> descend(play, depth - 1, dice), dice) + 1;
    Watchdog.noteProgress();
    if (!play.mayLackThreads()) { // Otherwise this may be the waiter's thread.
      LOCAL.remove();
      Thread.currentThread().interrupt();
    }
    return reached;
  }

  private static int awaitChild(Play play, Callable<Integer> child, Dice dice) throws Exception {
    Object mine = new Object();
    LOCAL.set(mine);
    try {
      int result = submitAndWait(play.scheduler, child, dice);
      require(LOCAL.get() == mine || play.mayLackThreads(), "A task erased its waiter's local");
      requireUninterrupted(play);
      return result;
    } finally {
      LOCAL.remove();
    }
  }

  private static int submitAndWait(Scheduler scheduler, Callable<Integer> child, Dice dice)
      throws Exception {
    if (dice.oneIn(4)) {
      // If a second task were rejected, invokeAll would rightly interrupt the first.
      boolean mayReject = scheduler.policy().queueTimeout().isPresent();
      List<Callable<Integer>> tasks = mayReject ? List.of(child) : List.of(child, () -> 0);
      return scheduler.invokeAll(tasks).get(0).get();
    }
    // At the limit on threads, invokeAny waits where the others run the task themselves.
    if (dice.oneIn(3) && scheduler.policy().maxContexts() == SchedulerPolicy.UNLIMITED) {
      return scheduler.invokeAny(List.of(child));
    }
    return scheduler.submit(child).get();
  }

  static void acrossGroup(Play play, Dice dice) throws InterruptedException {
    InterruptedException thrown = new InterruptedException();
    try (TaskGroup group = TaskGroup.open()) {
      group.run(
          () -> {
            throw thrown;
          });
      Pastimes.sometimes(dice);
      group.await();
      throw Verdict.breach("await hid an interrupted task", thrown);
    } catch (CancellationException cancelled) {
      require(
          cancelled.getCause() == thrown || play.disturbance.hasFired(),
          "A task's InterruptedException was lost");
      requireUninterrupted(play);
    }
  }

  private static void requireUninterrupted(Play play) {
    require(
        !Thread.currentThread().isInterrupted() || play.disturbance.hasFired(),
        "A task's interrupt reached its waiter");
  }
}
