package dev.baton.thread.tasks;

import static java.util.Objects.requireNonNull;

import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.Deadline;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** How a submitter waits for room in a full queue, or is refused. */
final class Submitters {
  private final Host scheduler;
  private final Admission admission;

  /** All of them, whichever queue they wait for. */
  private final WaitList waiting = new WaitList(null);

  Submitters(Host scheduler, Admission admission) {
    this.scheduler = scheduler;
    this.admission = admission;
  }

  /** Admits a task, waiting for room as the policies say. */
  void submit(Submission task) {
    try {
      submit(task, Waits.FOREVER, () -> false);
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      Quota own = requireNonNull(task.quota);
      throw new RejectedExecutionException(
          describeFull(own.isFull() || !admission.schedulers.isFull() ? own : admission.schedulers)
              + ", and the wait for room was interrupted",
          interrupt);
    }
  }

  /**
   * Admits a task, unless the caller's own time runs out first or it stops caring.
   *
   * @param needless whoever makes this true calls {@link #wakeAll}
   */
  boolean submit(Submission task, long timeoutNanos, BooleanSupplier needless)
      throws InterruptedException {
    ExecutionContext.offerSwitch(); // A task that is held does not come to the engine.
    task.takeSample();
    boolean admitted = false;
    try {
      admitted = admission.tryHold(task) || admit(task, timeoutNanos, needless);
      return admitted;
    } finally {
      if (!admitted) {
        task.dropSample();
      }
    }
  }

  private boolean admit(Submission task, long timeoutNanos, BooleanSupplier needless)
      throws InterruptedException {
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      boolean ownTask = ExecutionContext.current().home() == scheduler;
      Quota full = admission.tryAdmit(task, ownTask);
      return full == null || awaitRoom(task, full, ownTask, timeoutNanos, needless);
    }
  }

  private boolean awaitRoom(
      Submission task, Quota first, boolean ownTask, long timeoutNanos, BooleanSupplier needless)
      throws InterruptedException {
    long limit = Math.min(timeoutNanos, first.queueTimeoutNanos);
    Deadline deadline = new Deadline(limit);
    for (Quota full = first; full != null; ) {
      Quota awaited = full;
      if (awaited.queueTimeoutNanos < limit) {
        limit = awaited.queueTimeoutNanos;
        deadline = new Deadline(Math.min(limit, deadline.nanosLeft()));
      }
      try {
        if (!awaitCounted(
            task,
            () -> !awaited.isFull() || isRefused(task) || needless.getAsBoolean(),
            List.of(awaited.submitters, waiting),
            deadline.nanosLeft())) {
          if (timeoutNanos == limit && timeoutNanos < awaited.queueTimeoutNanos) {
            return false;
          }
          throw new RejectedExecutionException(describeFull(awaited));
        }
        if (needless.getAsBoolean()) {
          return false;
        }
        full = admission.tryAdmit(task, ownTask);
      } finally {
        // The wake-up that this submitter got may stand for another place, or be unused.
        awaited.offerRoom();
      }
    }
    return true;
  }

  /** While its submitter waits, a task is part of its group's backlog. */
  private static boolean awaitCounted(
      Submission task, BooleanSupplier over, List<WaitList> lists, long timeoutNanos)
      throws InterruptedException {
    int waits = timeoutNanos > 0 ? 1 : 0;
    AtomicInteger backlog = task.quota().group.meter.awaitingRoom;
    backlog.addAndGet(waits);
    try {
      return Waits.until(over, lists, timeoutNanos);
    } finally {
      backlog.addAndGet(-waits);
    }
  }

  private boolean isRefused(Submission task) {
    return scheduler.isShutdown() || UserGroup.isCancelled(task.group);
  }

  private String describeFull(Quota quota) {
    return (quota == admission.schedulers
            ? "Scheduler "
            : "Group " + quota.group.name() + " of scheduler ")
        + scheduler.policy().name()
        + " has its maxQueued of "
        + quota.maxQueued
        + " tasks waiting";
  }

  /** Has every submitter look again. */
  void wakeAll() {
    waiting.wakeAll();
  }
}
