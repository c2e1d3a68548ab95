package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import dev.baton.thread.recording.FlightEvents;
import dev.baton.thread.recording.Recording;
import dev.baton.waiting.ExecutionContext;
import org.jspecify.annotations.Nullable;

/** A chore whose time in the queue is measured: a sample, or each one while chores are recorded. */
public final class Timed implements Runnable {
  final Runnable chore;
  final long queuedAt = System.nanoTime();
  final Thread submitter = Thread.currentThread();
  final @Nullable Seat submittersSeat =
      ExecutionContext.currentIfAny() instanceof WorkerContext context ? context.seat() : null;

  private final GroupQueues group;
  private final boolean isSample;

  private Timed(GroupQueues group, Runnable chore) {
    this.group = group;
    this.chore = chore;
    isSample = group.meter.wantsSample();
    if (isSample) {
      group.meter.sampleQueued(queuedAt);
    }
  }

  /** Returns what to queue for a chore, which is nearly always the chore itself. */
  public static Runnable ifWanted(GroupQueues group, Runnable chore) {
    return group.meter.wantsSample() || Recording.chores ? new Timed(group, chore) : chore;
  }

  public static Runnable unwrap(Runnable queued) {
    return queued instanceof Timed timed ? timed.chore : queued;
  }

  @Override
  public void run() {
    begin().run();
  }

  /** Ends the measurement, and returns the chore. */
  Runnable begin() {
    if (isSample) {
      long now = System.nanoTime();
      group.meter.sampleStarted(queuedAt, now);
      try {
        showDelay(now);
      } catch (OutOfMemoryError noRoom) {
        // A virtual thread's context is made on first use. The chore matters more than the sample.
      }
    }
    return chore;
  }

  private void showDelay(long now) {
    if (ExecutionContext.current() instanceof HomeContext context) {
      Seat seat = context instanceof WorkerContext worker ? worker.seat() : null;
      if (seat != null) {
        seat.meter.sight(now);
      }
      if (Recording.on) {
        FlightEvents.queueDelay(context.dispatcher.label, group.name(), now - queuedAt);
      }
    }
  }
}
