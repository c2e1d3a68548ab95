package dev.baton.thread.tasks;

import static java.util.Objects.requireNonNull;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.Sample;
import dev.baton.internal.Abandonable;
import dev.baton.internal.Propagation;
import dev.baton.policy.Propagator;
import dev.baton.thread.dispatch.ChoreWrapper;
import dev.baton.thread.dispatch.Timed;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A submitted task under limits or a propagator. Other tasks are queued bare. */
public final class Submission extends Sample.Holder implements ChoreWrapper {
  /** Where a task stands with the policy's limits. */
  enum Stage {
    /** Waiting for a slot, where no search sees it. */
    HELD,
    /** Queued with a slot, or running where no {@code maxQueued} needed to hear that it began. */
    RELEASED,
    /** Begun, withdrawn, or not yet admitted. */
    GONE
  }

  private static final AtomicIntegerFieldUpdater<Submission> RUNS =
      AtomicIntegerFieldUpdater.newUpdater(Submission.class, "runs");

  final Runnable task;
  final @Nullable GroupQueues group;

  /** Its group's limits, or in a default group the scheduler's; null if neither has any. */
  final @Nullable Quota quota;

  // Guarded by the admission.
  Stage stage = Stage.GONE;
  @Nullable Submission older;
  @Nullable Submission newer;

  // Which quotas count it as queued.
  private boolean countedByScheduler;
  private boolean countedByGroup;

  // The slots that it has to give back. It lacks those that a task which waits for it has lent.
  boolean hasSchedulersSlot;
  boolean hasGroupsSlot;
  boolean onLoan;

  /** Whether a task of its group has waited for it, and so offered both slots. */
  boolean awaitedInGroup;

  /** When it was held, if that is measured; otherwise zero. */
  long heldAt;

  /** Whether it is a timer that has come due. */
  boolean isTimer;

  private final @Nullable Propagation<?> propagation;

  /** Taken before it comes under the limits, so that it covers the wait for room and for a slot. */
  private @Nullable Sample sample;

  private volatile int runs;

  public Submission(
      Runnable task,
      @Nullable GroupQueues group,
      @Nullable Propagator<?> propagator,
      @Nullable Quota quota) {
    // Baton's own chores carry the state themselves, since they may be run out of turn.
    this(
        propagator == null || task instanceof Abandonable ? null : Propagation.capture(propagator),
        task,
        group,
        quota);
  }

  private Submission(
      @Nullable Propagation<?> propagation,
      Runnable task,
      @Nullable GroupQueues group,
      @Nullable Quota quota) {
    this.task = task;
    this.group = group;
    this.propagation = propagation;
    this.quota = quota;
    if (quota != null && task instanceof TaskFuture<?> future) {
      future.submission = this;
    }
  }

  /** Puts a task that was queued without limits under a group's new ones. */
  static Submission under(Quota quota, Runnable entry) {
    return entry instanceof Submission free
        ? new Submission(free.propagation, free.task, quota.group, quota)
        : new Submission(null, entry, quota.group, quota);
  }

  @Override
  public Runnable content() {
    return task;
  }

  @Override
  public boolean samplesItself() {
    return quota != null;
  }

  void takeSample() {
    sample = quota().group.meter.sample();
  }

  /** Call if it is not going to run. */
  void dropSample() {
    if (sample != null) {
      sample.drop();
    }
  }

  boolean isHeld() {
    return quota != null && quota.admission.isHeld(this);
  }

  /** For a task that has limits. */
  Quota quota() {
    return requireNonNull(quota);
  }

  /** Counts it against each {@code maxQueued} that is in force, unless it counts there already. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the admission's lock.
  void countAsQueued() {
    Quota own = quota();
    Quota schedulers = own.admission.schedulers;
    if (!countedByScheduler && schedulers.limitsQueue()) {
      countedByScheduler = true;
      schedulers.queued++;
    }
    if (!countedByGroup && own != schedulers && own.limitsQueue()) {
      countedByGroup = true;
      own.queued++;
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the admission's lock.
  void stopCountingAsQueued() {
    if (countedByScheduler) {
      countedByScheduler = false;
      quota().admission.schedulers.queued--;
    }
    if (countedByGroup) {
      countedByGroup = false;
      quota().queued--;
    }
  }

  boolean isCountedAsQueued() {
    return countedByScheduler || countedByGroup;
  }

  /** Frees the queue room of a task that was cancelled. */
  void withdraw() {
    dropSample();
    if (quota != null) {
      quota.admission.leaveQueue(this);
    }
  }

  /** Frees the queue room and the slots of a task that was claimed, and will not run. */
  void skip() {
    if (quota != null) {
      withdraw();
      quota.admission.finished(this);
    }
  }

  /** A waiter may start it while it is still in a queue, and a full heap may queue it twice. */
  boolean claim() {
    return RUNS.compareAndSet(this, 0, 1);
  }

  boolean isClaimed() {
    return runs != 0;
  }

  @Override
  public void run() {
    Admission admission = quota == null ? null : quota.admission;
    if (admission != null) {
      if (!claim()) {
        return;
      }
      admission.begun(this);
    }
    try {
      if (sample != null) {
        Timed.begin(sample, quota().group);
      }
      if (propagation == null) {
        task.run();
      } else {
        propagation.run(task);
      }
    } finally {
      if (admission != null) {
        admission.finished(this);
      }
      if (sample != null) {
        sample.end();
      }
    }
  }
}
