package dev.baton.thread.tasks;

import static java.util.Objects.requireNonNull;

import dev.baton.groups.AlgorithmChoice;
import dev.baton.groups.GroupQueues;
import dev.baton.internal.Host;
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
 * The limits on submitted tasks. A task needs a slot under the scheduler's {@code maxInFlight}, and
 * one under its group's. Until it has both it is held here, where no search sees it. {@link
 * Submitters} has the waits for room under {@code maxQueued}.
 */
public final class Admission {
  final Quota schedulers;
  final Submitters submitters;

  /** Null unless the scheduler is serial. */
  final @Nullable Lane lane;

  private final Lifecycle lifecycle;
  private final Backend backend;
  private final @Nullable ExitGuard exitGuard;
  private final Retry retry = new Retry(this::enqueueUnqueued);

  /** Whether a search algorithm wants to know how long tasks have been held. */
  private final boolean timesTasks;

  /** Whether a default group's tasks need no count or time, and so can be held without the lock. */
  private final boolean joinsFreely;

  // Guarded by this.
  private final HeldGroups heldGroups;
  private boolean holdsJvm;
  private boolean drained;

  /** Weak. A group with held tasks is kept by its tasks in flight, or by waiting for a slot. */
  private final WeakList<Quota> groups = new WeakList<>();

  /** A stack of the tasks that have a slot, but for which their queue had no memory. */
  private @Nullable Submission unqueued;

  Admission(Host scheduler, Backend backend, ExitGuard exitGuard) {
    SchedulerPolicy policy = scheduler.policy();
    lifecycle = backend.lifecycle;
    this.backend = backend;
    this.exitGuard = policy.isPreset() ? exitGuard : null;
    lane = policy.isSerial() ? backend.newSerialLane() : null;
    submitters = new Submitters(scheduler, this);
    schedulers = new Quota(this, backend.rings.first().defaultGroup());
    schedulers.maxInFlight = policy.maxInFlight();
    schedulers.maxQueued = policy.maxQueued();
    schedulers.queueTimeoutNanos = policy.queueTimeout().map(Waits::nanos).orElse(Waits.FOREVER);
    SearchAlgorithm algorithm = policy.searchAlgorithm().orElse(null);
    timesTasks = algorithm != null;
    joinsFreely = !timesTasks && policy.maxQueued() == SchedulerPolicy.UNLIMITED;
    heldGroups =
        new HeldGroups(
            backend.rings.shares,
            algorithm == null ? null : new AlgorithmChoice(algorithm, reporterOf(scheduler)));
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
   * The way in for a backlog. It wakes nobody, so a stack overflow cannot leave it half done.
   *
   * @return whether it has accepted the task
   */
  boolean tryHold(Submission task) {
    lifecycle.rejectIfShutdown(); // Joining the held tasks does not ask.
    if (task.quota == schedulers && schedulers.held.tryJoin(task)) {
      return true;
    }
    if (schedulers.maxInFlight == SchedulerPolicy.UNLIMITED) {
      return false;
    }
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
    Quota own = quotaOf(task);
    if (refuses(own, ownTask)) {
      return own;
    }
    if (refuses(schedulers, ownTask)) {
      return schedulers;
    }
    countQueued(task, 1);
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
    synchronized (this) {
      if (drained) {
        return false;
      }
      countQueued(timer, 1);
      if (!takeSlotsOrHold(timer)) {
        return true;
      }
    }
    enqueue(timer);
    return true;
  }

  /** Returns whether the task got its slots, so that the caller has to queue it. */
  private boolean takeSlotsOrHold(Submission task) {
    if (schedulers.hasSlot() && quotaOf(task).hasSlot()) {
      release(task);
      return true;
    }
    task.heldAt = timesTasks ? System.nanoTime() : 0;
    Quota holder = holderOf(task);
    holder.held.add(task);
    if (holder == schedulers || holder.hasSlot()) {
      heldGroups.add(holder);
    }
    if (holder == schedulers && joinsFreely) {
      holder.held.open();
    }
    return false;
  }

  private static Quota quotaOf(Submission task) {
    return requireNonNull(task.quota);
  }

  /** A serial scheduler keeps its order across groups. */
  private Quota holderOf(Submission task) {
    return lane != null ? schedulers : quotaOf(task);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
  private void countQueued(Submission task, int change) {
    if (schedulers.maxQueued != SchedulerPolicy.UNLIMITED) {
      schedulers.queued += change;
    }
    if (task.quota != schedulers) {
      quotaOf(task).queued += change;
    }
  }

  // Slots.

  private void release(Submission task) {
    task.stage = Stage.RELEASED;
    takeGroupsSlot(task);
    takeSchedulersSlot(task);
  }

  private void takeGroupsSlot(Submission task) {
    if (task.quota != schedulers && !task.hasGroupsSlot) {
      task.hasGroupsSlot = true;
      quotaOf(task).inFlight++;
    }
  }

  private void takeSchedulersSlot(Submission task) {
    task.hasSchedulersSlot = true;
    schedulers.inFlight++;
    if (!holdsJvm && exitGuard != null) {
      holdsJvm = true;
      exitGuard.hold();
    }
  }

  private void giveBackSlots(Submission task) {
    if (task.hasGroupsSlot) {
      Quota own = quotaOf(task);
      own.inFlight--;
      if (lane == null && own.group.heldTasks > 0) {
        heldGroups.add(own);
      }
    }
    if (task.hasSchedulersSlot) {
      schedulers.inFlight--;
    }
    task.hasGroupsSlot = false;
    task.hasSchedulersSlot = false;
    task.onLoan = false;
  }

  /** Gives free slots to the next held task, if there is one. The caller then queues that. */
  private @Nullable Submission releaseNext() {
    Submission next = schedulers.hasSlot() ? heldGroups.poll() : null;
    if (next != null) {
      release(next);
    } else if (holdsJvm && schedulers.inFlight == 0) {
      holdsJvm = false;
      requireNonNull(exitGuard).release();
    }
    return next;
  }

  void finished(Submission task) {
    Submission next;
    synchronized (this) {
      giveBackSlots(task);
      next = releaseNext();
    }
    if (next != null) {
      enqueue(next);
    }
  }

  /**
   * Lets a held task start in the slots of the caller, who is about to wait for it. A caller from
   * another group has no slot of that task's group to lend.
   *
   * @return whether it did; if so the caller calls {@link #endLoan} when its wait is over
   */
  boolean lendSlots(Submission task) {
    boolean sameGroup = task.quota == schedulers || backend.callersGroup() == task.group;
    synchronized (this) {
      if (!isHeld(task) || !(sameGroup || quotaOf(task).hasSlot())) {
        return false;
      }
      holderOf(task).held.remove(task);
      task.stage = Stage.RELEASED;
      task.onLoan = true;
      if (!sameGroup) {
        takeGroupsSlot(task);
      }
    }
    enqueue(task);
    return true;
  }

  /** If the borrower is unfinished, one task too many is in flight until any of them ends. */
  synchronized void endLoan(Submission task) {
    if (task.onLoan) {
      task.onLoan = false;
      takeGroupsSlot(task);
      takeSchedulersSlot(task);
    }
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
    countArrivals();
    return task.stage == Stage.HELD;
  }

  /** Brings the groups' counts of held tasks up to date. */
  public synchronized void countArrivals() {
    schedulers.held.gatherArrivals();
  }

  void begun(Submission task) {
    if (task.quota != schedulers || schedulers.maxQueued != SchedulerPolicy.UNLIMITED) {
      leaveQueue(task);
    }
  }

  /** Stops counting a task as queued. Only the first call for it has any effect. */
  void leaveQueue(Submission task) {
    synchronized (this) {
      if (isHeld(task)) {
        holderOf(task).held.remove(task);
      } else if (task.stage == Stage.GONE) {
        return;
      }
      task.stage = Stage.GONE;
      countQueued(task, -1);
    }
    quotaOf(task).offerRoom();
    if (task.quota != schedulers) {
      schedulers.offerRoom();
    }
  }

  // Changing and ending. Callers hold off termination.

  /**
   * Changes a group's limits.
   *
   * @param queued its tasks that had left here or never came, and that the caller has taken from
   *     the group's queues, oldest first
   */
  void setLimits(Quota quota, GroupPolicy policy, List<Submission> queued) {
    List<Submission> released = new ArrayList<>();
    synchronized (this) {
      quota.maxInFlight = policy.maxInFlight();
      quota.maxQueued = policy.maxQueued();
      quota.queueTimeoutNanos =
          policy.queueTimeout().map(Waits::nanos).orElse(schedulers.queueTimeoutNanos);
      List<Submission> held = queued.isEmpty() ? List.of() : quota.held.removeAllOf(quota);
      for (Submission task : queued) {
        if (task.isClaimed()) {
          continue; // Its waiter has started it.
        }
        if (drained || task.onLoan || (task.stage == Stage.GONE && task.hasGroupsSlot)) {
          released.add(task); // It only has to run, or to give its slots back.
        } else {
          countQueued(task, task.stage == Stage.GONE ? 1 : 0);
          giveBackSlots(task);
          quota.held.add(task);
        }
      }
      held.forEach(quota.held::add);
      heldGroups.add(quota);
      for (Submission next = releaseNext(); next != null; next = releaseNext()) {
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
      tasks = (lane != null ? schedulers : quota).held.removeAllOf(quota);
      for (Submission task : tasks) {
        task.stage = Stage.GONE;
        countQueued(task, -1);
      }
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
