package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.Sample;
import dev.baton.thread.recording.FlightEvents;
import dev.baton.thread.recording.Recording;
import dev.baton.waiting.ExecutionContext;
import org.jspecify.annotations.Nullable;

/** A chore that is timed: for its group's sample, or because all chores are being recorded. */
public final class Timed extends Sample.Holder {
  final Runnable chore;
  final long queuedAt;
  final Thread submitter = Thread.currentThread();
  final @Nullable Seat submittersSeat =
      ExecutionContext.currentIfAny() instanceof WorkerContext context ? context.seat() : null;

  private final GroupQueues group;
  private final @Nullable Sample sample;

  private Timed(GroupQueues group, Runnable chore, @Nullable Sample sample) {
    this.group = group;
    this.chore = chore;
    this.sample = sample;
    queuedAt = sample != null ? sample.queuedAt : System.nanoTime();
  }

  /** Returns what to queue for a chore, which is nearly always the chore itself. */
  public static Runnable ifWanted(GroupQueues group, Runnable chore) {
    return ifWanted(group, chore, samplesItself(chore) ? null : group.meter.sample());
  }

  static Runnable ifWanted(GroupQueues group, Runnable chore, @Nullable Sample sample) {
    return sample != null || (Recording.chores && !(chore instanceof Timed))
        ? new Timed(group, chore, sample)
        : chore;
  }

  static boolean samplesItself(Runnable chore) {
    return chore instanceof Sample.Holder holder && holder.samplesItself();
  }

  public static Runnable unwrap(Runnable queued) {
    return queued instanceof Timed timed ? timed.chore : queued;
  }

  /** Unwraps an entry that has left its queue, and will not be run. */
  public static Runnable discard(Runnable queued) {
    if (queued instanceof Timed timed && timed.sample != null) {
      timed.sample.drop();
    }
    return unwrap(queued);
  }

  @Override
  public boolean samplesItself() {
    return true;
  }

  @Override
  public void run() {
    begin();
    try {
      chore.run();
    } finally {
      if (sample != null) {
        sample.end();
      }
    }
  }

  /** Ends the wait in the queue. A caller that then runs the chore itself records no run time. */
  void begin() {
    if (sample != null) {
      begin(sample, group);
    }
  }

  public static void begin(Sample sample, GroupQueues group) {
    long now = sample.begin();
    try {
      if (ExecutionContext.current() instanceof HomeContext context) {
        Seat seat = context instanceof WorkerContext worker ? worker.seat() : null;
        if (seat != null) {
          seat.meter.sight(now);
        }
        if (Recording.on) {
          FlightEvents.queueDelay(context.dispatcher.label, group.name(), now - sample.queuedAt);
        }
      }
    } catch (OutOfMemoryError noRoom) {
      // A virtual thread's context is made on first use. The chore matters more than the event.
    }
  }
}
