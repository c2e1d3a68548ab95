package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.internal.Padded;
import dev.baton.thread.recording.FlightEvents;
import dev.baton.thread.recording.Recording;
import dev.baton.thread.recording.Track;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What has been done on one virtual processor. Whoever holds it writes the plain fields, so readers
 * may be late, and a context that has just been revoked may spoil one count.
 *
 * <p>A clock reading costs more than a dispatch. So the clock is read when a context comes or goes
 * and when it changes group, and the time between two readings is charged to the group being left.
 */
public final class SeatMeter extends Padded {
  /** After a run of changes of group that each took less than this, most go untimed. */
  private static final long BRISK_NANOS = 2_000;

  /** The length of that run, and then of the stride. A prime, so that no pattern locks on. */
  private static final int STRIDE = 31;

  final Track track;
  public long chores;
  public long finished;
  public long forks;
  public long localSteals;
  public long remoteSteals;

  private long chargedUntil;
  private int briskChanges;
  private int changesToSkip;

  // The last chore that anyone with a clock reading saw here, and when they first did.
  private long sightedChore = -1;
  private long sightedAt;

  /** The event for the running chore. Its context and a revoking watcher race to end it. */
  private final AtomicReference<FlightEvents.@Nullable Chore> stretch = new AtomicReference<>();

  SeatMeter(Track track) {
    this.track = track;
  }

  /** Call before a context takes the seat. */
  void start(WorkerContext context) {
    chargedUntil = System.nanoTime();
    context.sampleDue = true;
    sightedChore = chores;
    sightedAt = chargedUntil;
    resumeStretch(context);
  }

  private void resumeStretch(WorkerContext context) {
    Class<?> task = context.recordedTask;
    if (Recording.chores && task != null) {
      stretch.set(
          FlightEvents.beginChore(track, context.queues.group().name(), task, context.thread()));
    }
  }

  /** Called by whoever has taken the seat from a context. */
  void stop(WorkerContext context) {
    charge(
        context, context.queues.group(), /* revoked= */ Thread.currentThread() != context.thread());
    context.unseatedAt = chargedUntil;
    countForks(context);
    endStretch();
  }

  void countForks(HomeContext context) {
    long uncounted = context.uncountedForks();
    forks += uncounted;
    context.forksCounted += uncounted;
  }

  void leaveGroup(WorkerContext context, GroupQueues group) {
    if (--changesToSkip < 0) {
      long allowance = briskChanges < STRIDE ? BRISK_NANOS : STRIDE * BRISK_NANOS;
      briskChanges =
          charge(context, group, /* revoked= */ false) < allowance
              ? Math.min(briskChanges + 1, STRIDE)
              : 0;
      changesToSkip = briskChanges < STRIDE || group.isWeighed() ? 0 : STRIDE - 1;
    }
  }

  private long charge(WorkerContext context, GroupQueues group, boolean revoked) {
    long now = System.nanoTime();
    long nanos = uncharged(now);
    chargedUntil = now;
    group.charge(nanos);
    group.meter.busyNanos.addAndGet(
        revoked ? context.busyTime.ofRevoked(nanos) : context.busyTime.of(nanos));
    group.meter.askForSample();
    return nanos;
  }

  public long uncharged(long now) {
    return Math.max(0, now - chargedUntil);
  }

  /** The watcher's look, which makes sure that a long chore among brisk ones is timed. */
  public void look(WorkerContext occupant, long now) {
    if (changesToSkip > 0) {
      changesToSkip = 0;
    }
    occupant.queues.group().meter.askForSample();
    occupant.sampleDue = true;
    sight(now);
  }

  /** Any thread: notes which chore is running, and returns how long it is known to have. */
  public long sight(long now) {
    long running = chores;
    if (running != sightedChore) {
      sightedAt = now;
      sightedChore = running;
    }
    return Math.max(0, now - sightedAt);
  }

  /** The longest that the running chore can have had the seat. */
  public long nanosAtMost(long now) {
    return Math.max(0, now - sightedAt);
  }

  void countSteal(GroupQueues group, int tasks, boolean acrossNodes) {
    if (acrossNodes) {
      remoteSteals += tasks;
    } else {
      localSteals += tasks;
    }
    if (Recording.on) {
      FlightEvents.steal(track, group.name(), tasks, acrossNodes);
    }
  }

  /** Runs a chore, with an event for each stretch of it on a virtual processor. */
  void runRecorded(WorkerContext context, Runnable chore) {
    context.sampleDue = true;
    context.recordedTask = beginStretch(context, chore);
    try {
      context.recordForks(true);
      chore.run();
    } finally {
      context.recordForks(false);
      context.recordedTask = null;
      Seat last = context.seat();
      if (last != null) {
        last.meter.endStretch();
      }
    }
  }

  /**
   * A carrier has done with what it carried, and turns to a chore, a runnable context or nothing.
   */
  void carrying(WorkerContext carrier, @Nullable Runnable next) {
    if (next != null && !(next instanceof RunnableContext)) {
      chores++;
    }
    if (Recording.chores) {
      endStretch();
      if (next instanceof RunnableContext runnable) {
        carrier.recordedTask = ((CarriedThread) runnable.context()).recordedTask;
        resumeStretch(carrier);
      } else {
        carrier.recordedTask = next == null ? null : beginStretch(carrier, next);
      }
    }
  }

  private Class<?> beginStretch(WorkerContext context, Runnable chore) {
    Class<?> task = taskOf(Timed.unwrap(chore)).getClass();
    FlightEvents.Chore first =
        FlightEvents.beginChore(track, context.queues.group().name(), task, context.thread());
    if (chore instanceof Timed timed) {
      Seat from = timed.submittersSeat;
      first.submitted(timed.submitter, from == null ? null : from.meter.track, timed.queuedAt);
    }
    stretch.set(first);
    return task;
  }

  private static Object taskOf(Object chore) {
    Object content = chore instanceof ChoreWrapper wrapper ? wrapper.content() : null;
    return content == null ? chore : taskOf(content);
  }

  private void endStretch() {
    FlightEvents.Chore ended = stretch.get() == null ? null : stretch.getAndSet(null);
    if (ended != null) {
      ended.commit();
    }
  }
}
