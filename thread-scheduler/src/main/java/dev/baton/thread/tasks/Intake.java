package dev.baton.thread.tasks;

import static java.util.Objects.requireNonNull;

import dev.baton.Location;
import dev.baton.groups.GroupMeter;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.SchedulingRing;
import dev.baton.internal.Abandonable;
import dev.baton.internal.Host;
import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.dispatch.Backend;
import dev.baton.thread.dispatch.DueTimers;
import dev.baton.thread.dispatch.Timed;
import dev.baton.thread.service.ExitGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Where a program's tasks come in: accepts or rejects each, under shutdown and the policies'
 * limits.
 */
public final class Intake {
  public final Host scheduler;
  public final Backend backend;

  /** The scheduler's limits; null if it has none. */
  public final @Nullable Quota quota;

  private final Lifecycle lifecycle;
  private final ExitGuard exitGuard;
  private final @Nullable Propagator<?> propagator;

  /** Made with the first limit. */
  private volatile @Nullable Admission admission;

  /** Not volatile, as it matters only to a group's own tasks, which come after the group. */
  private boolean hasGroups;

  public Intake(Host scheduler, Backend backend, ExitGuard exitGuard) {
    this.scheduler = scheduler;
    this.backend = backend;
    this.exitGuard = exitGuard;
    lifecycle = backend.lifecycle;

    SchedulerPolicy policy = scheduler.policy();
    propagator = policy.propagator().orElse(null);
    boolean limited =
        policy.maxInFlight() != SchedulerPolicy.UNLIMITED
            || policy.maxQueued() != SchedulerPolicy.UNLIMITED;
    quota = limited ? admission().schedulers : null;
  }

  synchronized Admission admission() {
    Admission existing = admission;
    if (existing == null) {
      existing = new Admission(scheduler, backend, exitGuard);
      admission = existing;
    }
    return existing;
  }

  public UserGroup createGroup(String name, SchedulingRing ring, Location location) {
    hasGroups = true;
    return new UserGroup(this, name, ring, location);
  }

  /** Accepts a program's task into the caller's own group. */
  public void submit(Runnable task) {
    if (hasGroups || quota != null || propagator != null) {
      submit(callersGroup(), task, /* inOrder= */ false);
    } else {
      requireNonNull(task, "task");
      try {
        lifecycle.rejectIfShutdown();
        backend.enqueue(null, task);
      } catch (RejectedExecutionException refusal) {
        throw counted(refusal, null);
      }
    }
  }

  /**
   * Accepts a program's task, subject to shutdown and the limits.
   *
   * @param group null for the default group of the caller's ring
   * @param inOrder whether it must join the FIFO, even if the caller could run it next
   */
  void submit(@Nullable GroupQueues group, Runnable task, boolean inOrder) {
    try {
      accept(group, requireNonNull(task, "task"), inOrder);
    } catch (RejectedExecutionException refusal) {
      throw counted(refusal, group);
    }
  }

  /** Counts a refusal, and returns it. */
  public RejectedExecutionException counted(
      RejectedExecutionException refusal, @Nullable GroupQueues group) {
    meterOf(group).rejected.incrementAndGet();
    return refusal;
  }

  public GroupMeter meterOf(@Nullable GroupQueues group) {
    return backend.orDefault(group).meter;
  }

  private void accept(@Nullable GroupQueues group, Runnable task, boolean inOrder) {
    lifecycle.rejectIfShutdown();
    UserGroup.rejectIfCancelled(group);
    if (group != null && task instanceof TaskFuture<?> future) {
      future.group = group;
    }
    Quota limits = quotaOf(group);
    if (limits != null) {
      limits.admission.submitters.submit(new Submission(task, group, propagator, limits));
      return;
    }
    Runnable chore = propagator == null ? task : new Submission(task, group, propagator, null);
    if (inOrder) {
      backend.offer(backend.orDefault(group), chore);
    } else {
      backend.enqueue(group, chore);
    }
  }

  /** The group of the calling task; null for a default one. */
  public @Nullable GroupQueues callersGroup() {
    return hasGroups ? backend.callersGroup() : null;
  }

  @Nullable Quota quotaOf(@Nullable GroupQueues group) {
    return group != null && group.owner instanceof UserGroup own ? own.quota : quota;
  }

  /** Takes out every task that has not started. The caller has entered the lifecycle. */
  public List<Runnable> drain() {
    Admission limits = admission;
    List<Runnable> held = limits == null ? List.of() : limits.drain();
    List<Runnable> tasks = new ArrayList<>();
    backend.drain((group, entry) -> takeOut(group, entry, tasks));
    for (Runnable entry : held) {
      takeOut(Timed.unwrap(entry) instanceof Submission task ? task.group : null, entry, tasks);
    }
    return tasks;
  }

  /** Adds an entry's task to a list, and returns whether it has not been started in another way. */
  boolean takeOut(@Nullable GroupQueues group, Runnable entry, List<Runnable> tasks) {
    Runnable task = claimTask(Timed.discard(entry));
    if (task == null) {
      return false;
    }
    tasks.add(task);
    if (!(task instanceof Abandonable)) { // A future counts itself.
      meterOf(group).cancelled.incrementAndGet();
    }
    return true;
  }

  /** Returns the task behind a queue's entry, or null if it has been started in another way. */
  private static @Nullable Runnable claimTask(Runnable entry) {
    Runnable chore = entry instanceof DueTimers.Entry due ? due.claim() : entry;
    if (chore instanceof Submission submission) {
      return submission.claim() ? submission.task : null;
    }
    return chore;
  }

  /** Settles claimed tasks as cancelled, and returns those that are the program's. */
  public static List<Runnable> handBack(List<Runnable> tasks) {
    List<Runnable> programs = new ArrayList<>();
    for (Runnable task : tasks) {
      if (!(task instanceof Abandonable own) || own.handBack()) {
        programs.add(task);
      }
    }
    return programs;
  }

  /** Brings the groups' counts of held tasks up to date. */
  public void countArrivals() {
    Admission limits = admission;
    if (limits != null) {
      limits.countArrivals();
    }
  }

  /** Lets submitters that are waiting for room find the scheduler shut down. */
  public void wakeSubmitters() {
    Admission limits = admission;
    if (limits != null) {
      limits.submitters.wakeAll();
    }
  }

  /** Lets a serial scheduler's thread find it shut down, or terminated. */
  public void wakeLane() {
    if (quota != null && quota.admission.lane != null) {
      quota.admission.lane.wakeToEnd();
    }
  }
}
