package dev.baton.thread.tasks;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;
import dev.baton.internal.Propagation;
import dev.baton.policy.Propagator;
import dev.baton.thread.dispatch.ChoreWrapper;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A submitted task under a policy with limits or a propagator. Other tasks are queued bare. */
public final class Submission implements Runnable, ChoreWrapper {
  /** Where a task stands with the policy's limits. */
  enum Stage {
    /** Waiting for a slot, where no search sees it. */
    HELD,
    /** In one of the scheduler's queues, with a slot. */
    RELEASED,
    /** Not counted as queued: begun, withdrawn, or not yet admitted. */
    GONE
  }

  private static final AtomicIntegerFieldUpdater<Submission> RUNS =
      AtomicIntegerFieldUpdater.newUpdater(Submission.class, "runs");

  final Runnable task;
  final @Nullable GroupQueues group;

  // Guarded by the admission.
  Stage stage = Stage.GONE;
  @Nullable Submission older;
  @Nullable Submission newer;

  /** Whether it runs in the slot of a task that waits for it, and so has none to give back. */
  boolean borrowsSlot;

  /** Whether it is a timer that has come due. */
  boolean isTimer;

  private final @Nullable Propagation<?> propagation;
  private final @Nullable Admission admission;

  @SuppressWarnings("UnusedVariable") // Used through its updater.
  private volatile int runs;

  public Submission(
      Runnable task,
      @Nullable GroupQueues group,
      @Nullable Propagator<?> propagator,
      @Nullable Admission admission) {
    this.task = task;
    this.group = group;
    // Baton's own chores carry the state themselves, since they may be run out of turn.
    this.propagation =
        propagator == null || task instanceof Abandonable ? null : Propagation.capture(propagator);
    this.admission = admission;
    if (admission != null && task instanceof TaskFuture<?> future) {
      future.submission = this;
    }
  }

  @Override
  public Runnable content() {
    return task;
  }

  boolean isHeld() {
    return admission != null && admission.isHeld(this);
  }

  /** Frees the queue room of a task that was cancelled. */
  void withdraw() {
    if (admission != null) {
      admission.leaveQueue(this);
    }
  }

  /** A waiter may start it while it is still in a queue, and a full heap may queue it twice. */
  boolean claim() {
    return RUNS.compareAndSet(this, 0, 1);
  }

  @Override
  public void run() {
    if (admission != null) {
      if (!claim()) {
        return;
      }
      admission.begun(this);
    }
    try {
      if (propagation == null) {
        task.run();
      } else {
        propagation.run(task);
      }
    } finally {
      if (admission != null) {
        admission.finished(this);
      }
    }
  }
}
