package dev.baton.thread.tasks;

import static java.util.Objects.requireNonNull;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Host;
import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.dispatch.ChoreRouter;
import dev.baton.thread.dispatch.ContextDriver;
import dev.baton.thread.dispatch.DueTimers;
import dev.baton.thread.dispatch.Timed;
import dev.baton.thread.service.ExitGuard;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a program's tasks come in: accepts or rejects each, under shutdown and the policy's limits.
 */
public final class Intake {
  public final Host scheduler;
  public final ChoreRouter router;
  public final @Nullable Admission admission;

  private final Lifecycle lifecycle;
  private final @Nullable Propagator<?> propagator;

  public Intake(
      Host scheduler,
      Lifecycle lifecycle,
      ChoreRouter router,
      ContextDriver driver,
      ExitGuard exitGuard) {
    this.scheduler = scheduler;
    this.lifecycle = lifecycle;
    this.router = router;
    SchedulerPolicy policy = scheduler.policy();
    propagator = policy.propagator().orElse(null);
    admission =
        Admission.isNeeded(policy)
            ? new Admission(scheduler, lifecycle, router, driver, exitGuard)
            : null;
  }

  /**
   * Accepts a program's task, subject to shutdown and the policy's limits.
   *
   * @param group null for the default group of the caller's ring
   */
  public void submit(@Nullable GroupQueues group, Runnable task) {
    requireNonNull(task, "task");
    lifecycle.rejectIfShutdown();
    if (admission != null) {
      admission.submit(new Submission(task, group, propagator, admission));
    } else {
      router.enqueue(
          group, propagator == null ? task : new Submission(task, group, propagator, null));
    }
  }

  /** Takes out every task that has not started. The caller has entered the lifecycle. */
  public List<Runnable> drain() {
    List<Runnable> held = admission == null ? List.of() : admission.drain();
    List<Runnable> entries = router.drain();
    entries.addAll(held);
    List<Runnable> tasks = new ArrayList<>(entries.size());
    for (Runnable entry : entries) {
      Runnable task = claimTask(Timed.unwrap(entry));
      if (task != null) {
        tasks.add(task);
      }
    }
    return tasks;
  }

  /** Returns the task behind a queue's entry, or null if it has been started in another way. */
  private static @Nullable Runnable claimTask(Runnable entry) {
    Runnable chore = entry instanceof DueTimers.Entry due ? due.claim() : entry;
    if (chore instanceof Submission submission) {
      return submission.claim() ? submission.task : null;
    }
    return chore;
  }

  /** Lets submitters that are waiting for room find the scheduler shut down. */
  public void wakeSubmitters() {
    if (admission != null) {
      admission.wakeSubmitters();
    }
  }

  /** Lets a serial scheduler's thread find it shut down, or terminated. */
  public void wakeLane() {
    if (admission != null && admission.lane != null) {
      admission.lane.wakeToEnd();
    }
  }
}
