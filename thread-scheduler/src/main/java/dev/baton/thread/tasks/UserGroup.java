package dev.baton.thread.tasks;

import dev.baton.Location;
import dev.baton.ScheduleGroup;
import dev.baton.fork.ForkGroup;
import dev.baton.fork.Scopes;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.SchedulingRing;
import dev.baton.internal.Abandonable;
import dev.baton.internal.StackHeadroom;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.dispatch.ChoreRouter;
import dev.baton.thread.dispatch.ContextDriver;
import dev.baton.thread.dispatch.Timed;
import dev.baton.waiting.ExecutionContext;
import dev.baton.waiting.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** A program's handle on a schedule group. */
public final class UserGroup implements ScheduleGroup, GroupQueues.Owner {
  public final GroupQueues queues;

  /** Null while neither the group nor its scheduler has had a limit. */
  public volatile @Nullable Quota quota;

  private final Intake intake;
  private final Location location;
  private final ForkGroup scope;
  private volatile GroupPolicy policy;
  private volatile boolean cancelled;

  UserGroup(Intake intake, String name, SchedulingRing ring, Location location) {
    this.intake = intake;
    this.location = location;
    policy = GroupPolicy.named(name.isBlank() ? "unnamed" : name);
    scope = Scopes.newRootScope(intake.scheduler);
    queues = ring.createGroup(name, location.nodeId().orElse(GroupQueues.ANYWHERE), this);
    quota = intake.quota == null ? null : intake.admission().newQuota(queues);
  }

  static boolean isCancelled(@Nullable GroupQueues group) {
    return group != null && group.owner != null && group.owner.isCancelled();
  }

  static void rejectIfCancelled(@Nullable GroupQueues group) {
    if (group != null && isCancelled(group)) {
      throw new RejectedExecutionException("Group " + group.name() + " has been cancelled");
    }
  }

  /** Null on a program's engine. */
  public @Nullable ContextDriver driver() {
    return intake.backend instanceof ChoreRouter router ? router.driver : null;
  }

  @Override
  public void execute(Runnable task) {
    ExecutionContext.offerSwitch();
    intake.submit(queues, task, /* inOrder= */ true);
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
    TaskFuture<T> future = new TaskFuture<>(intake, task);
    execute(future);
    return future;
  }

  @Override
  public GroupPolicy policy() {
    return policy;
  }

  @Override
  public void setPolicy(GroupPolicy changed) {
    if (!changed.name().equals(policy().name())) {
      throw new IllegalArgumentException(
          "name is " + changed.name() + "; allowed: only the group's own, " + policy().name());
    }
    whileAlive(() -> apply(changed));
  }

  private synchronized void apply(GroupPolicy changed) {
    GroupPolicy before = policy();
    policy = changed;
    queues.setWeight(changed.weight());
    Quota limits = quota;
    boolean unlimited =
        changed.maxInFlight() == SchedulerPolicy.UNLIMITED
            && changed.maxQueued() == SchedulerPolicy.UNLIMITED;
    if (limits == null && unlimited) {
      return;
    }
    // What is queued would otherwise escape the new limit.
    boolean readmits = limits == null || changed.maxInFlight() < before.maxInFlight();
    if (limits == null) {
      limits = intake.admission().newQuota(queues);
      quota = limits;
    }
    readmits |= limits.admission.setMaxQueued(limits, changed);
    limits.admission.setMaxInFlight(limits, changed, readmits ? takeQueued(limits) : List.of());
  }

  /** Takes the submitted tasks out of the group's queues. Baton's own chores go back there. */
  private List<Submission> takeQueued(Quota limits) {
    List<Submission> tasks = new ArrayList<>();
    for (Runnable entry : drainQueues()) {
      if (entry instanceof Submission task && task.quota != null) {
        tasks.add(task);
      } else if (entry instanceof Abandonable && !(entry instanceof TaskFuture)) {
        intake.backend.offer(queues, entry);
      } else {
        tasks.add(Submission.under(limits, entry));
      }
    }
    return tasks;
  }

  private List<Runnable> drainQueues() {
    List<Runnable> entries = new ArrayList<>();
    intake.backend.drain(queues, entry -> entries.add(Timed.discard(entry)));
    return entries;
  }

  @Override
  public List<Runnable> cancel() {
    cancelled = true;
    List<Runnable> unstarted = new ArrayList<>();
    whileAlive(
        () -> {
          // Drained first, so that a task which stops frees no worker for another.
          List<Runnable> tasks = takeUnstarted();
          scope.cancel();
          unstarted.addAll(Intake.handBack(tasks));
        });
    return unstarted;
  }

  private synchronized List<Runnable> takeUnstarted() {
    Quota limits = quota;
    List<Submission> held = limits == null ? List.of() : limits.admission.drain(limits);
    List<Runnable> entries = drainQueues();
    entries.addAll(held);
    List<Runnable> tasks = new ArrayList<>();
    for (Runnable entry : entries) {
      if (intake.takeOut(queues, entry, tasks) && entry instanceof Submission submission) {
        submission.skip();
      }
    }
    return tasks;
  }

  /**
   * Holds off termination for a step that takes tasks out of the queues. After it there are none.
   */
  private void whileAlive(Runnable step) {
    Lifecycle lifecycle = intake.backend.lifecycle;
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      if (lifecycle.enter()) {
        try {
          step.run();
        } finally {
          lifecycle.exit();
        }
      }
    }
  }

  @Override
  public boolean isCancelled() {
    return cancelled;
  }

  @Override
  public Scope scope() {
    return scope;
  }

  @Override
  public String name() {
    return queues.name();
  }

  @Override
  public Location location() {
    return location;
  }

  @Override
  public String toString() {
    return "ScheduleGroup[" + name() + ", " + location + "]";
  }
}
