package dev.baton.thread;

import dev.baton.internal.Deadline;
import dev.baton.internal.ExecutionContext;
import dev.baton.internal.StackHeadroom;
import dev.baton.internal.WaitList;
import dev.baton.internal.Waits;
import dev.baton.policy.SchedulerPolicy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The policy's limits on submitted tasks. A task beyond {@code maxInFlight} is held here, where no
 * search sees it, until another finishes; a submitter beyond {@code maxQueued} waits or is refused.
 */
final class Admission {
  private final ThreadScheduler scheduler;
  private final int maxInFlight;
  private final int maxQueued;
  private final long queueTimeoutNanos;

  /** Tasks that have not begun, whether held here or in the scheduler's queues. */
  private final AtomicInteger queued = new AtomicInteger();

  private final WaitList submitters = new WaitList();

  // Guarded by this.
  private final Queue<Submission> held = new ArrayDeque<>();
  private int inFlight;

  Admission(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
    SchedulerPolicy policy = scheduler.policy();
    maxInFlight = policy.maxInFlight();
    maxQueued = policy.maxQueued();
    queueTimeoutNanos = policy.queueTimeout().map(Waits::nanos).orElse(Waits.FOREVER);
  }

  static boolean isNeeded(SchedulerPolicy policy) {
    return policy.maxInFlight() != SchedulerPolicy.UNLIMITED
        || policy.maxQueued() != SchedulerPolicy.UNLIMITED;
  }

  void submit(Submission submission) {
    StackHeadroom.require();
    reserveRoom();
    // Entered, so that a task held behind this one cannot be left when this one is rejected.
    if (!scheduler.lifecycle.enter()) {
      scheduler.intake.rejectIfShutdown();
    }
    try {
      if (!hold(submission)) {
        release(submission);
      }
    } finally {
      scheduler.lifecycle.exit();
    }
  }

  private synchronized boolean hold(Submission submission) {
    scheduler.intake.rejectIfShutdown(); // Under the lock, so that drain() misses nothing.
    if (inFlight < maxInFlight) {
      inFlight++;
      return false;
    }
    return held.add(submission);
  }

  private void release(Submission submission) {
    scheduler.intake.enqueue(submission.group, submission);
  }

  private void reserveRoom() {
    if (maxQueued == SchedulerPolicy.UNLIMITED || tryReserveRoom()) {
      return;
    }
    if (queueTimeoutNanos > 0 && ExecutionContext.current().home() != null) {
      queued.incrementAndGet(); // A worker that waited might be the one that has to make room.
      return;
    }
    Deadline deadline = new Deadline(queueTimeoutNanos);
    try {
      do {
        boolean woken =
            Waits.until(
                () -> queued.get() < maxQueued || scheduler.isShutdown(),
                List.of(submitters),
                deadline.nanosLeft());
        scheduler.intake.rejectIfShutdown();
        if (!woken) {
          throw new RejectedExecutionException(describeFullQueue());
        }
      } while (!tryReserveRoom());
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw new RejectedExecutionException(
          describeFullQueue() + ", and the wait for room was interrupted", interrupt);
    }
  }

  private boolean tryReserveRoom() {
    for (int count = queued.get(); count < maxQueued; count = queued.get()) {
      if (queued.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  private String describeFullQueue() {
    return "Scheduler "
        + scheduler.policy().name()
        + " has its maxQueued of "
        + maxQueued
        + " tasks waiting";
  }

  void begun() {
    if (maxQueued != SchedulerPolicy.UNLIMITED && queued.decrementAndGet() < maxQueued) {
      wakeSubmitters();
    }
  }

  void finished() {
    Submission next;
    synchronized (this) {
      next = held.poll();
      if (next == null) {
        inFlight--;
        return;
      }
    }
    release(next);
  }

  synchronized boolean isAtLimit() {
    return inFlight >= maxInFlight;
  }

  void wakeSubmitters() {
    submitters.wakeAll();
  }

  synchronized List<Runnable> drain() {
    List<Runnable> tasks = new ArrayList<>(held);
    held.clear();
    return tasks;
  }
}
