package dev.baton.thread.tasks;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.dispatch.ChoreRouter;
import dev.baton.thread.dispatch.ContextDriver;
import dev.baton.thread.dispatch.SerialLane;
import dev.baton.thread.dispatch.Timed;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.service.Retry;
import dev.baton.thread.tasks.Submission.Stage;
import dev.baton.waiting.Deadline;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The policy's limits on submitted tasks. A task beyond {@code maxInFlight} is held here, where no
 * search sees it, until another finishes; a submitter beyond {@code maxQueued} waits or is refused.
 */
public final class Admission {
  private final Host scheduler;
  private final Lifecycle lifecycle;
  private final ChoreRouter router;
  private final int maxInFlight;
  private final int maxQueued;
  private final long queueTimeoutNanos;

  private final WaitList submitters = WaitList.ofContenders("room under maxQueued");

  private final @Nullable ExitGuard exitGuard;

  /** Null unless the scheduler is serial. */
  final @Nullable SerialLane lane;

  private final Retry retry = new Retry(this::enqueueUnqueued);

  /** Tasks that have not begun, held or released. Written under the lock. */
  private volatile int queued;

  // Guarded by this.
  private final HeldTasks held = new HeldTasks();
  private int inFlight;
  private boolean drained;

  /** A stack of the tasks that have a slot, but for which their queue had no memory. */
  private @Nullable Submission unqueued;

  Admission(
      Host scheduler,
      Lifecycle lifecycle,
      ChoreRouter router,
      ContextDriver driver,
      ExitGuard exitGuard) {
    this.scheduler = scheduler;
    this.lifecycle = lifecycle;
    this.router = router;
    SchedulerPolicy policy = scheduler.policy();
    this.exitGuard = policy.isPreset() ? exitGuard : null;
    lane = policy.isSerial() ? driver.newSerialLane() : null;
    maxInFlight = policy.maxInFlight();
    maxQueued = policy.maxQueued();
    queueTimeoutNanos = policy.queueTimeout().map(Waits::nanos).orElse(Waits.FOREVER);
  }

  static boolean isNeeded(SchedulerPolicy policy) {
    return policy.maxInFlight() != SchedulerPolicy.UNLIMITED
        || policy.maxQueued() != SchedulerPolicy.UNLIMITED;
  }

  /** Admits a task, waiting for room as the policy says. */
  void submit(Submission submission) {
    try {
      submit(submission, Waits.FOREVER, () -> false);
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw new RejectedExecutionException(
          describeFullQueue() + ", and the wait for room was interrupted", interrupt);
    }
  }

  /**
   * Admits a task, unless the caller's own time runs out first or it stops caring.
   *
   * @param needless whoever makes this true calls {@link #wakeSubmitters}
   */
  boolean submit(Submission submission, long timeoutNanos, BooleanSupplier needless)
      throws InterruptedException {
    lifecycle.rejectIfShutdown(); // Joining the held tasks does not ask.
    if (maxInFlight != SchedulerPolicy.UNLIMITED
        && (held.tryJoin(submission) || tryHold(submission))) {
      return true;
    }
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      // Its own worker might be the one that has to make room, so that never waits without a limit.
      boolean mayOverfill =
          queueTimeoutNanos == Waits.FOREVER && ExecutionContext.current().home() == scheduler;
      if (tryAdmit(submission, mayOverfill)) {
        return true;
      }
      try {
        return awaitRoom(submission, timeoutNanos, needless);
      } finally {
        // The wake-up that this submitter got may stand for another place, or be unused.
        offerRoom();
      }
    }
  }

  private boolean awaitRoom(Submission submission, long timeoutNanos, BooleanSupplier needless)
      throws InterruptedException {
    Deadline deadline = new Deadline(Math.min(timeoutNanos, queueTimeoutNanos));
    while (Waits.until(
        () -> queued < maxQueued || scheduler.isShutdown() || needless.getAsBoolean(),
        List.of(submitters),
        deadline.nanosLeft())) {
      if (needless.getAsBoolean()) {
        return false;
      }
      if (tryAdmit(submission, /* mayOverfill= */ false)) {
        return true;
      }
    }
    if (timeoutNanos < queueTimeoutNanos) {
      return false;
    }
    throw new RejectedExecutionException(describeFullQueue());
  }

  /** Pairs with a submitter, who joins the list and then reads the count. */
  private void offerRoom() {
    if (queued < maxQueued && !submitters.isEmpty()) {
      try {
        submitters.wakeOldest();
      } catch (OutOfMemoryError noRoom) {
        submitters.wakeAll();
      }
    }
  }

  /**
   * Admits a timer that has come due, even past {@code maxQueued} or after shutdown. The caller is
   * holding off termination.
   *
   * @return false after {@link #drain}, when the slots of drained tasks will never come back
   */
  public boolean admitDue(Submission submission) {
    submission.isTimer = true;
    Stage stage;
    synchronized (this) {
      stage = drained ? Stage.GONE : takeSlotOrHold(submission);
    }
    if (stage == Stage.RELEASED) {
      enqueue(submission);
    }
    return stage != Stage.GONE;
  }

  /** The way in for a backlog. It wakes nobody, so a stack overflow cannot leave it half done. */
  private synchronized boolean tryHold(Submission submission) {
    return inFlight >= maxInFlight && place(submission, /* mayOverfill= */ false) == Stage.HELD;
  }

  private boolean tryAdmit(Submission submission, boolean mayOverfill) {
    // Entered, so that a task held behind this one cannot be left when this one is rejected.
    if (!lifecycle.enter()) {
      lifecycle.rejectIfShutdown();
    }
    try {
      Stage stage = place(submission, mayOverfill);
      if (stage == Stage.RELEASED) {
        enqueue(submission);
      }
      return stage != Stage.GONE;
    } finally {
      lifecycle.exit();
    }
  }

  private synchronized Stage place(Submission submission, boolean mayOverfill) {
    lifecycle.rejectIfShutdown(); // Under the lock, so that drain() misses nothing.
    return queued >= maxQueued && !mayOverfill ? Stage.GONE : takeSlotOrHold(submission);
  }

  private synchronized Stage takeSlotOrHold(Submission submission) {
    if (inFlight < maxInFlight) {
      takeSlot();
      submission.stage = Stage.RELEASED;
    } else {
      held.add(submission);
    }
    if (maxQueued != SchedulerPolicy.UNLIMITED) {
      queued++;
    } else if (inFlight >= maxInFlight) {
      held.open();
    }
    return submission.stage;
  }

  private void enqueue(Submission submission) {
    try {
      if (lane != null) {
        GroupQueues group = submission.group != null ? submission.group : router.callersGroup();
        lane.offer(group, Timed.ifWanted(group, submission));
      } else if (submission.isTimer) {
        router.offerDue(submission);
      } else {
        router.enqueue(submission.group, submission);
      }
    } catch (OutOfMemoryError noRoom) {
      lifecycle.enter(); // Cannot fail, as the caller is holding off termination.
      synchronized (this) {
        submission.older = unqueued;
        unqueued = submission;
      }
      retry.defer();
    }
  }

  private void enqueueUnqueued() {
    Submission next;
    synchronized (this) {
      next = unqueued;
      unqueued = null;
    }
    while (next != null) {
      Submission submission = next;
      next = submission.older;
      submission.older = null;
      enqueue(submission);
      lifecycle.exit();
    }
  }

  private String describeFullQueue() {
    return "Scheduler "
        + scheduler.policy().name()
        + " has its maxQueued of "
        + maxQueued
        + " tasks waiting";
  }

  public synchronized int heldCount() {
    return held.size();
  }

  public boolean isFull() {
    return queued >= maxQueued;
  }

  synchronized boolean isHeld(Submission submission) {
    held.gatherArrivals();
    return submission.stage == Stage.HELD;
  }

  void begun(Submission submission) {
    if (maxQueued != SchedulerPolicy.UNLIMITED) {
      leaveQueue(submission);
    }
  }

  /** Stops counting a task as queued. Only the first call for it has any effect. */
  void leaveQueue(Submission submission) {
    synchronized (this) {
      held.gatherArrivals();
      Stage stage = submission.stage;
      submission.stage = Stage.GONE;
      if (stage == Stage.HELD) {
        held.remove(submission);
      }
      if (stage == Stage.GONE || maxQueued == SchedulerPolicy.UNLIMITED || --queued >= maxQueued) {
        return;
      }
    }
    offerRoom();
  }

  /**
   * Lets a held task start in the slot of the caller, who is about to wait for it.
   *
   * @return whether it was held; if so the caller calls {@link #endLoan} when its wait is over
   */
  boolean lendSlot(Submission submission) {
    synchronized (this) {
      if (!isHeld(submission)) {
        return false;
      }
      held.remove(submission);
      submission.stage = Stage.RELEASED;
      submission.borrowsSlot = true;
    }
    enqueue(submission);
    return true;
  }

  /** If the borrower is unfinished, one task too many is in flight until any of them ends. */
  synchronized void endLoan(Submission submission) {
    if (submission.borrowsSlot) {
      submission.borrowsSlot = false;
      takeSlot();
    }
  }

  private void takeSlot() {
    if (inFlight++ == 0 && exitGuard != null) {
      exitGuard.hold();
    }
  }

  void finished(Submission submission) {
    Submission next = passSlotOn(submission);
    if (next != null) {
      enqueue(next);
    }
  }

  private synchronized @Nullable Submission passSlotOn(Submission finished) {
    if (finished.borrowsSlot) {
      finished.borrowsSlot = false;
      return null;
    }
    Submission next = inFlight > maxInFlight ? null : held.poll();
    if (next != null) {
      next.stage = Stage.RELEASED;
    } else if (--inFlight == 0 && exitGuard != null) {
      exitGuard.release();
    }
    return next;
  }

  void wakeSubmitters() {
    submitters.wakeAll();
  }

  synchronized List<Runnable> drain() {
    drained = true;
    List<Runnable> tasks = new ArrayList<>();
    Runnable first = lane == null ? null : lane.next();
    if (first != null) {
      tasks.add(first);
    }
    for (Submission next = held.poll(); next != null; next = held.poll()) {
      tasks.add(next);
      next.stage = Stage.GONE;
    }
    return tasks;
  }
}
