package dev.baton.thread.tasks;

import dev.baton.groups.AlgorithmChoice;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.Host;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SearchAlgorithm;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.dispatch.Backend;
import dev.baton.thread.dispatch.Lane;
import dev.baton.thread.dispatch.Timed;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.service.Retry;
import dev.baton.thread.service.WeakList;
import dev.baton.thread.tasks.Submission.Stage;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The limits on submitted tasks, and their one lock. A task without its {@link Slots} is held where
 * no search sees it. {@link Submitters} has the waits for room under {@code maxQueued}.
 */
public final class Admission {
  final Quota schedulers;
  final Submitters submitters;

  /** Null unless the scheduler is serial. */
  final @Nullable Lane lane;

  private final Lifecycle lifecycle;
  private final Backend backend;

  private final Retry retry = new Retry(this::enqueueUnqueued);

  /** Whether a search algorithm wants to know how long tasks have been held. */
  private final boolean timesTasks;

  // Guarded by this.
  private final Slots slots;
  private boolean drained;

  /** Weak. A group with held tasks is kept by its tasks in flight, or by waiting for a slot. */
  private final WeakList<Quota> groups = new WeakList<>();

  /** A stack of the tasks that have a slot, but for which their queue had no memory. */
  private @Nullable Submission unqueued;

  Admission(Host scheduler, Backend backend, ExitGuard exitGuard) {
    SchedulerPolicy policy = scheduler.policy();
    lifecycle = backend.lifecycle;
    this.backend = backend;

    lane = policy.isSerial() ? backend.newSerialLane() : null;
    submitters = new Submitters(scheduler, this);
    schedulers = new Quota(this, backend.rings.first().defaultGroup());
    schedulers.maxInFlight = policy.maxInFlight();
    schedulers.maxQueued = policy.maxQueued();
    schedulers.queueTimeoutNanos = policy.queueTimeout().map(Waits::nanos).orElse(Waits.FOREVER);
    SearchAlgorithm algorithm = policy.searchAlgorithm().orElse(null);
    timesTasks = algorithm != null;
    HeldGroups heldGroups =
        new HeldGroups(
            backend.rings.shares,
            algorithm == null ? null : new AlgorithmChoice(algorithm, reporterOf(scheduler)));
    slots = new Slots(policy, schedulers, heldGroups, exitGuard);
  }

  /** The program's handler must not run under the lock. */
  private static Consumer<Throwable> reporterOf(Host scheduler) {
    String threadName = scheduler.policy().name() + "-report";
    return failure -> scheduler.runCallback(threadName, () -> scheduler.report(failure));
  }

  synchronized Quota newQuota(GroupQueues group) {
    Quota quota = new Quota(this, group);
    groups.add(quota);
    return quota;
  }

  // Coming in.

  /**
   * The way in for a backlog. It wakes nobody, so it need not reserve any stack.
   *
   * @return whether it has accepted the task
   */
  boolean tryHold(Submission task) {
    lifecycle.rejectIfShutdown(); // Joining the held tasks does not ask.
    if (task.quota().held.tryJoin(task)) {
      return true;
    }
    if (schedulers.maxInFlight == SchedulerPolicy.UNLIMITED) {
      return false;
    }
    StackHeadroom.require();
    synchronized (this) {
      return !schedulers.hasSlot() && place(task, /* ownTask= */ false) == null;
    }
  }

  /**
   * Accepts a task, or returns the quota whose queue is full.
   *
   * @param ownTask whether one of the scheduler's tasks submits it
   */
  @Nullable Quota tryAdmit(Submission task, boolean ownTask) {
    // Entered, so that a task held behind this one cannot be left when this one is rejected.
    if (!lifecycle.enter()) {
      lifecycle.rejectIfShutdown();
    }
    try {
      synchronized (this) {
        Quota full = place(task, ownTask);
        if (task.stage != Stage.RELEASED) {
          return full;
        }
      }
      enqueue(task);
      return null;
    } finally {
      lifecycle.exit();
    }
  }

  private @Nullable Quota place(Submission task, boolean ownTask) {
    // Under the lock, so that draining misses nothing.
    lifecycle.rejectIfShutdown();
    UserGroup.rejectIfCancelled(task.group);
    Quota own = task.quota();
    if (refuses(own, ownTask)) {
      return own;
    }
    if (refuses(schedulers, ownTask)) {
      return schedulers;
    }
    task.countAsQueued();
    takeSlotsOrHold(task);
    return null;
  }

  /** An own task might be the one that has to make room, so that never waits without a limit. */
  private static boolean refuses(Quota quota, boolean ownTask) {
    return quota.isFull() && !(ownTask && quota.queueTimeoutNanos == Waits.FOREVER);
  }

  /**
   * Admits a timer that has come due, even past {@code maxQueued} or after shutdown. The caller is
   * holding off termination.
   *
   * @return false after {@link #drain}, when the slots of drained tasks will never come back
   */
  public boolean admitDue(Submission timer) {
    timer.isTimer = true;
    timer.takeSample();
    synchronized (this) {
      if (drained) {
        return false;
      }
      timer.countAsQueued();
      if (!takeSlotsOrHold(timer)) {
        return true;
      }
    }
    enqueue(timer);
    return true;
  }

  /** Returns whether the task got its slots, so that the caller has to queue it. */
  private boolean takeSlotsOrHold(Submission task) {
    if (slots.tryRelease(task)) {
      return true;
    }
    noteHeld(task);
    slots.hold(task);
    return false;
  }

  private void noteHeld(Submission task) {
    if (timesTasks && task.heldAt == 0) {
      task.heldAt = backend.rings.first().clock.getAsLong();
    }
  }

  private void markGone(Submission task) {
    if (task.stage == Stage.HELD) {
      slots.heldOf(task.quota()).remove(task);
    }
    task.stage = Stage.GONE;
    task.stopCountingAsQueued();
  }

  // Slots.

  void finished(Submission task) {
    Submission next;
    Submission borrower;
    synchronized (this) {
      markGone(task); // New limits may have held it again, just as its waiter started it.
      slots.giveBack(task);
      next = slots.releaseNext();
      borrower = slots.releaseOnLoan(task.quota());
    }
    if (next != null) {
      enqueue(next);
    }
    if (borrower != null) {
      enqueue(borrower);
    }
  }

  /**
   * Lets a task start in the slots of the caller, who is about to wait for it, and calls {@link
   * #endLoan} afterwards.
   *
   * @return false if it is still held, as only its own group can give it the slot that it lacks
   */
  boolean lendSlots(Submission task) {
    boolean sameGroup = task.quota == schedulers || backend.callersGroup() == task.group;
    synchronized (this) {
      task.quota().held.gatherArrivals();
      if (!slots.offerLoan(task, sameGroup)) {
        return task.stage != Stage.HELD;
      }
    }
    enqueue(task);
    return true;
  }

  synchronized void endLoan(Submission task) {
    slots.endLoan(task);
  }

  // Going on to the queues.

  private void enqueue(Submission task) {
    try {
      if (lane != null) {
        GroupQueues group = backend.orDefault(task.group);
        lane.offer(group, Timed.ifWanted(group, task));
      } else if (task.isTimer) {
        backend.offerDue(task);
      } else if (task.group != null) {
        backend.offer(task.group, task);
      } else {
        backend.enqueue(null, task);
      }
    } catch (OutOfMemoryError noRoom) {
      lifecycle.enter(); // Cannot fail, as the caller is holding off termination.
      synchronized (this) {
        task.older = unqueued;
        unqueued = task;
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
      Submission task = next;
      next = task.older;
      task.older = null;
      enqueue(task);
      lifecycle.exit();
    }
  }

  synchronized boolean isHeld(Submission task) {
    StackHeadroom.require();
    task.quota().held.gatherArrivals();
    return task.stage == Stage.HELD;
  }

  /** Brings the groups' counts of held tasks up to date. */
  public synchronized void countArrivals() {
    StackHeadroom.require();
    schedulers.held.gatherArrivals();
    groups.forEach(quota -> quota.held.gatherArrivals());
  }

  /**
   * Follows the task's claim. Pairs with setMaxQueued(), which sets the limit before any claim is
   * read, or a running task could count against a new {@code maxQueued}.
   */
  void begun(Submission task) {
    if (task.quota().limitsQueue() || task.isCountedAsQueued()) {
      leaveQueue(task);
    }
  }

  /** Stops counting a task as queued. Only the first call for it has any effect. */
  void leaveQueue(Submission task) {
    synchronized (this) {
      task.quota().held.gatherArrivals();
      markGone(task);
    }
    task.quota().offerRoom();
    if (task.quota != schedulers) {
      schedulers.offerRoom();
    }
  }

  // Changing and ending. Callers hold off termination.

  /**
   * Comes before {@link #setMaxInFlight}, so that what is submitted meanwhile is counted.
   *
   * @return whether the group had no such limit before, and has one now
   */
  synchronized boolean setMaxQueued(Quota quota, GroupPolicy policy) {
    boolean startsCounting =
        !quota.limitsQueue() && policy.maxQueued() != SchedulerPolicy.UNLIMITED;
    quota.maxQueued = policy.maxQueued();
    quota.queueTimeoutNanos =
        policy.queueTimeout().map(Waits::nanos).orElse(schedulers.queueTimeoutNanos);
    quota.held.close();
    if (startsCounting) {
      for (Submission task : slots.heldOf(quota).allOf(quota)) {
        if (!task.isClaimed()) {
          task.countAsQueued();
        }
      }
    }
    return startsCounting;
  }

  /**
   * Changes a group's slots, and gives them out again.
   *
   * @param queued its tasks that had left here or never came, and that the caller has taken from
   *     the group's queues, oldest first
   */
  void setMaxInFlight(Quota quota, GroupPolicy policy, List<Submission> queued) {
    List<Submission> released = new ArrayList<>();
    synchronized (this) {
      quota.maxInFlight = policy.maxInFlight();
      quota.held.close(); // Or a newcomer could come before those that are held again.
      List<Submission> held = queued.isEmpty() ? List.of() : quota.held.allOf(quota);
      held.forEach(quota.held::remove);
      for (Submission task : queued) {
        if (task.isClaimed()) {
          continue; // Its waiter has started it.
        }
        boolean withdrawn = task.stage == Stage.GONE && task.hasGroupsSlot;
        if (!withdrawn) {
          task.countAsQueued();
        }
        if (drained || task.onLoan || task.awaitedInGroup || withdrawn) {
          released.add(task); // Held, it could wait for the very slots of its waiter, or its own.
        } else {
          slots.giveBack(task);
          noteHeld(task);
          quota.held.add(task);
        }
      }
      held.forEach(quota.held::add);
      slots.noteRoomIn(quota);
      for (Submission next;
          (next = slots.releaseNext()) != null || (next = slots.releaseOnLoan(quota)) != null; ) {
        released.add(next);
      }
    }
    released.forEach(this::enqueue);
    quota.submitters.wakeAll();
  }

  /** Takes out a group's held tasks. */
  List<Submission> drain(Quota quota) {
    List<Submission> tasks;
    synchronized (this) {
      quota.held.close();
      tasks = slots.heldOf(quota).allOf(quota);
      tasks.forEach(this::markGone);
    }
    submitters.wakeAll();
    return tasks;
  }

  /** Takes out every held task, for good. */
  synchronized List<Runnable> drain() {
    drained = true;
    List<Runnable> tasks = new ArrayList<>();
    Runnable first = lane == null ? null : lane.next();
    if (first != null) {
      tasks.add(first);
    }
    List<Quota> holders = new ArrayList<>(List.of(schedulers));
    holders.addAll(groups.snapshot());
    for (Quota holder : holders) {
      for (Submission next = holder.held.poll(); next != null; next = holder.held.poll()) {
        tasks.add(next);
        next.stage = Stage.GONE;
      }
    }
    return tasks;
  }
}
