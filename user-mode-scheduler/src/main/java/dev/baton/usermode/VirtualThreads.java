package dev.baton.usermode;

import static java.util.Objects.requireNonNull;

import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.thread.ThreadScheduler;
import dev.baton.thread.dispatch.ContextDriver;
import dev.baton.thread.tasks.UserGroup;
import dev.baton.usermode.internal.JdkAccess;
import dev.baton.usermode.internal.VirtualDriver;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes ordinary virtual threads that run on a user-mode scheduler's virtual processors.
 *
 * <p>Such a thread counts as one of the scheduler's running tasks from its start to its end: {@code
 * close} waits for it, and {@code shutdownNow} interrupts it. Starting one after shutdown throws
 * {@link java.util.concurrent.RejectedExecutionException}. The policy's {@code maxInFlight}, {@code
 * maxQueued} and propagator do not apply to it. Nor does {@code maxContexts}, and its uncaught
 * exception goes to the thread's own handler. One that has been started runs even after {@code
 * shutdownNow}.
 */
public final class VirtualThreads {
  private VirtualThreads() {}

  /** What this JVM lacks for user-mode schedulers, and how to supply it; empty if nothing. */
  public static Optional<String> obstacle() {
    return JdkAccess.obstacle();
  }

  /**
   * Returns a factory of threads in the scheduler's default group.
   *
   * @throws IllegalArgumentException unless the scheduler's kind is {@code USER_MODE}
   */
  public static ThreadFactory factory(Scheduler scheduler) {
    ContextDriver driver =
        requireNonNull(scheduler) instanceof ThreadScheduler own ? own.driver() : null;
    return check(driver, scheduler).factory(null);
  }

  /**
   * Returns a factory of threads that queue in a group whenever they are ready to run, and so have
   * its location and its share of the scheduler.
   *
   * @throws IllegalArgumentException unless the kind of the group's scheduler is {@code USER_MODE}
   */
  public static ThreadFactory factory(ScheduleGroup group) {
    ContextDriver driver = requireNonNull(group) instanceof UserGroup own ? own.driver() : null;
    return check(driver, group).factory(((UserGroup) group).queues);
  }

  private static VirtualDriver check(@Nullable ContextDriver driver, Object owner) {
    if (driver instanceof VirtualDriver virtual) {
      return virtual;
    }
    throw new IllegalArgumentException(
        owner
            + " cannot carry virtual threads: that takes a policy with kind(SchedulerKind.USER_MODE)");
  }
}
