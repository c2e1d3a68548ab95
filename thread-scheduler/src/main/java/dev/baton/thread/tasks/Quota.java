package dev.baton.thread.tasks;

import dev.baton.groups.GroupQueues;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The limits of a scheduler or of one of its groups, and the tasks that count against them. Guarded
 * by the {@link Admission}; the volatile fields are also read without its lock.
 */
public final class Quota {
  public final Admission admission;

  /** Where its held tasks show. For a scheduler, a default group. */
  final GroupQueues group;

  /** For a scheduler, only the tasks of its default groups. */
  final HeldTasks held = new HeldTasks();

  /** Tasks that a task of another group waits for, and offers its scheduler's slot. */
  final List<Submission> awaitedElsewhere = new ArrayList<>();

  final WaitList submitters = WaitList.ofContenders("room under maxQueued");

  volatile int maxInFlight = SchedulerPolicy.UNLIMITED;
  volatile int maxQueued = SchedulerPolicy.UNLIMITED;
  volatile long queueTimeoutNanos = Waits.FOREVER;
  int inFlight;

  /** Tasks that have not begun, held or released. Counted only under a {@code maxQueued}. */
  volatile int queued;

  /** The next in the round of {@link HeldGroups}; null while it is not there. */
  @Nullable Quota next;

  Quota(Admission admission, GroupQueues group) {
    this.admission = admission;
    this.group = group;
  }

  public boolean hasSlot() {
    return inFlight < maxInFlight;
  }

  boolean limitsQueue() {
    return maxQueued != SchedulerPolicy.UNLIMITED;
  }

  public boolean isFull() {
    return queued >= maxQueued;
  }

  /** Pairs with a submitter, who joins the list and then reads the count. */
  void offerRoom() {
    if (!isFull() && !submitters.isEmpty()) {
      try {
        submitters.wakeOldest();
      } catch (OutOfMemoryError noRoom) {
        submitters.wakeAll();
      }
    }
  }
}
