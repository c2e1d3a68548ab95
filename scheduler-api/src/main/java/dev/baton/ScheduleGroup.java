package dev.baton;

import dev.baton.policy.GroupPolicy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Related work with a FIFO queue of its own, such as one tenant's. What its tasks fork, or submit
 * to the scheduler, stays in the group: it counts against the group's {@link GroupPolicy}, and is
 * cancelled with it. Timers and message loops belong to the scheduler.
 *
 * <p>An empty group costs only its memory, and needs no closing.
 */
public interface ScheduleGroup extends Executor {
  String name();

  Location location();

  /** Like {@link Scheduler#submit(Callable)}, in this group. */
  <T extends @Nullable Object> Future<T> submit(Callable<T> task);

  /** Like {@link Scheduler#submit(Runnable)}, in this group. */
  default Future<?> submit(Runnable task) {
    return submit(Executors.callable(task));
  }

  /** The policy now. A group that was given none has a weight of 1 and no limits. */
  GroupPolicy policy();

  /**
   * Changes the weight and the limits, also for the tasks that are queued. Those that have begun
   * run on, even beyond a lower limit.
   *
   * @throws IllegalArgumentException if the policy has another name
   */
  void setPolicy(GroupPolicy policy);

  /**
   * Ends the group, and returns at once. Its running tasks are cancelled as a {@link TaskGroup}'s
   * are, without an interrupt, and later submissions are rejected.
   *
   * @return the tasks that never started, as {@link Scheduler#shutdownNow()} does
   */
  List<Runnable> cancel();

  boolean isCancelled();
}
