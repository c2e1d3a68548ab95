package dev.baton.thread;

import dev.baton.groups.GroupQueues;
import dev.baton.internal.Abandonable;
import dev.baton.internal.Propagation;
import dev.baton.policy.Propagator;
import org.jspecify.annotations.Nullable;

/** A submitted task under a policy with limits or a propagator. Other tasks are queued bare. */
final class Submission implements Runnable {
  final Runnable task;
  final @Nullable GroupQueues group;

  private final @Nullable Propagation<?> propagation;
  private final @Nullable Admission admission;

  Submission(
      Runnable task,
      @Nullable GroupQueues group,
      @Nullable Propagator<?> propagator,
      @Nullable Admission admission) {
    this.task = task;
    this.group = group;
    // Baton's own chores carry the state themselves, since a waiter may run them out of turn.
    this.propagation =
        propagator == null || task instanceof Abandonable ? null : Propagation.capture(propagator);
    this.admission = admission;
  }

  @Override
  public void run() {
    if (admission != null) {
      admission.begun();
    }
    try {
      if (propagation == null) {
        task.run();
      } else {
        propagation.run(task);
      }
    } finally {
      if (admission != null) {
        admission.finished();
      }
    }
  }
}
