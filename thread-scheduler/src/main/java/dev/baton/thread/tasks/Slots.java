package dev.baton.thread.tasks;

import static java.util.Objects.requireNonNull;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.service.ExitGuard;
import dev.baton.thread.tasks.Submission.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Who has the slots under {@code maxInFlight}. A task needs one of its scheduler's and one of its
 * group's, and is held until it has both. Guarded by the {@link Admission}, which queues each task
 * that a method here has released.
 */
final class Slots {
  private final Quota schedulers;
  private final HeldGroups heldGroups;
  private final boolean serial;

  /**
   * Whether the scheduler needs no count or time of held tasks, so they can come without the lock.
   */
  private final boolean joinsFreely;

  /** Null unless tasks in flight keep the JVM alive. */
  private final @Nullable ExitGuard exitGuard;

  private boolean holdsJvm;

  Slots(SchedulerPolicy policy, Quota schedulers, HeldGroups heldGroups, ExitGuard exitGuard) {
    this.schedulers = schedulers;
    this.heldGroups = heldGroups;
    this.exitGuard = policy.isPreset() ? exitGuard : null;
    serial = policy.isSerial();
    joinsFreely = policy.searchAlgorithm().isEmpty() && !schedulers.limitsQueue();
  }

  /** Where a quota's tasks are held. A serial scheduler keeps its order across groups. */
  HeldTasks heldOf(Quota quota) {
    return (serial ? schedulers : quota).held;
  }

  /** Returns whether there were slots for the task. */
  boolean tryRelease(Submission task) {
    boolean free = schedulers.hasSlot() && task.quota().hasSlot();
    if (free) {
      release(task);
    }
    return free;
  }

  void hold(Submission task) {
    Quota holder = serial ? schedulers : task.quota();
    holder.held.add(task);
    if (holder == schedulers || holder.hasSlot()) {
      heldGroups.add(holder);
    }
    if (joinsFreely && !holder.limitsQueue()) {
      holder.held.open();
    }
  }

  private void release(Submission task) {
    task.stage = Stage.RELEASED;
    takeGroupsSlot(task);
    takeSchedulersSlot(task);
  }

  private void takeGroupsSlot(Submission task) {
    if (task.quota != schedulers && !task.hasGroupsSlot) {
      task.hasGroupsSlot = true;
      task.quota().inFlight++;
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

  void giveBack(Submission task) {
    if (task.hasGroupsSlot) {
      task.quota().inFlight--;
      noteRoomIn(task.quota());
    }
    if (task.hasSchedulersSlot) {
      schedulers.inFlight--;
    }
    task.hasGroupsSlot = false;
    task.hasSchedulersSlot = false;
    task.onLoan = false;
  }

  /** Lets a group's held tasks compete for the scheduler's slots again. */
  void noteRoomIn(Quota quota) {
    if (!serial && quota.held.mayHaveAny()) {
      heldGroups.add(quota);
    }
  }

  /** Gives free slots to the next held task, if there is one. */
  @Nullable Submission releaseNext() {
    Submission next = schedulers.hasSlot() ? heldGroups.poll() : null;
    if (next != null) {
      release(next);
    } else if (holdsJvm && schedulers.inFlight == 0) {
      holdsJvm = false;
      requireNonNull(exitGuard).release();
    }
    return next;
  }

  // Loans. A task that waits for another lets that run in its own slots meanwhile.

  /**
   * Makes an offer that stands until {@link #endLoan}, and returns whether that released the task.
   *
   * @param sameGroup whether the waiter also has a slot of the task's group to lend
   */
  boolean offerLoan(Submission task, boolean sameGroup) {
    Quota own = task.quota();
    if (sameGroup) {
      task.awaitedInGroup = true;
    } else if (schedulers.maxInFlight != SchedulerPolicy.UNLIMITED) {
      own.awaitedElsewhere.add(task);
    }
    if (task.stage != Stage.HELD || !(sameGroup || own.hasSlot())) {
      return false;
    }
    if (!sameGroup) {
      takeGroupsSlot(task);
    }
    lendTo(task);
    return true;
  }

  /** Gives a group's free slot to a held task that is offered one of the scheduler's, if any is. */
  @Nullable Submission releaseOnLoan(Quota quota) {
    for (int index = 0; quota.hasSlot() && index < quota.awaitedElsewhere.size(); index++) {
      Submission task = quota.awaitedElsewhere.get(index);
      if (task.stage == Stage.HELD) {
        takeGroupsSlot(task);
        lendTo(task);
        return task;
      }
    }
    return null;
  }

  private void lendTo(Submission task) {
    heldOf(task.quota()).remove(task);
    task.stage = Stage.RELEASED;
    task.onLoan = true;
  }

  /** If the borrower is unfinished, one task too many is in flight until any of them ends. */
  void endLoan(Submission task) {
    task.quota().awaitedElsewhere.remove(task);
    if (task.onLoan) {
      task.onLoan = false;
      takeGroupsSlot(task);
      takeSchedulersSlot(task);
    }
  }
}
