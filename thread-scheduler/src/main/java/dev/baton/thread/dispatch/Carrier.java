package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.groups.SchedulingRing;
import dev.baton.thread.contexts.ContextLimit;
import dev.baton.thread.recording.FlightEvents;
import dev.baton.thread.recording.Recording;
import dev.baton.thread.service.Retry;
import org.jspecify.annotations.Nullable;

/**
 * A worker that mounts virtual threads. It keeps the seat, the search and the local queue, and
 * lends them to the context that it has mounted. Only code on the worker's own platform thread may
 * call these methods, so a mounted context must not move to another in the middle of one.
 */
public abstract class Carrier extends Worker {
  private final CarrierDriver driver;
  private final ContextLimit limit;

  protected Carrier(CarrierDriver driver, String name) {
    super(driver.dispatcher, name);
    this.driver = driver;
    limit = driver.limit;
  }

  /** What a queue's entry stands for, as it may be wrapped for measuring. */
  public static Runnable contentOf(Runnable entry) {
    return Timed.unwrap(entry);
  }

  /** Call in place of running an entry whose content is mounted instead. */
  public static void noteStart(Runnable entry) {
    if (entry instanceof Timed timed) {
      timed.begin();
    }
  }

  /**
   * Runs a chore on some context, or mounts a {@link RunnableContext}; and goes on with {@link
   * #next} until that returns null.
   */
  protected abstract void carry(Runnable chore);

  /**
   * The dispatch loop's next step; null if there is no work, or the seat has to be given up. A
   * chore comes with a place under the context limit.
   */
  public final @Nullable Runnable next() {
    Seat seat = context.seat();
    if (seat == null) {
      return null;
    }
    return seat.isRecalled() ? turnTo(null, seat) : search(seat);
  }

  /** Like {@link #next}, for a mounted context, which has its place already. */
  public final @Nullable Runnable nextForMounted() {
    Seat seat = context.seat();
    if (seat == null) {
      return null;
    }
    return turnTo(seat.isRecalled() ? null : seat.search.next(context.queues), seat);
  }

  @Override
  final boolean runsChoresItself() {
    return false;
  }

  @Override
  final void run(Runnable chore, @Nullable SeatMeter meter) {
    carry(chore);
  }

  @Override
  final @Nullable Runnable search(Seat seat) {
    if (dispatcher.inFlight.isReached(/* seatsInHand= */ 1) || !limit.tryReserve()) {
      return turnTo(dispatcher.rings.claimRunnable(), seat);
    }
    Runnable entry = null;
    try {
      entry = seat.search.next(context.queues);
    } finally {
      if (entry == null || entry instanceof RunnableContext) {
        limit.release();
      }
    }
    return turnTo(entry, seat);
  }

  /** Takes an assignment's next chore, with a place under the context limit. */
  @Override
  protected final @Nullable Runnable take(Assignment assignment) {
    if (!limit.tryReserve()) {
      return null;
    }
    Runnable chore = assignment.next();
    if (chore == null) {
      limit.release();
    } else {
      enterGroupOf(assignment);
    }
    return chore;
  }

  /** Counts a chore that the mounted context has finished. */
  public final void countFinished(boolean afterStall) {
    context.hasBlocked |= afterStall;
    context.countFinished(/* fromQueue= */ true);
  }

  private @Nullable Runnable turnTo(@Nullable Runnable entry, Seat seat) {
    seat.meter.carrying(context, entry);
    if (entry != null) {
      context.progress++;
    }
    if (entry instanceof RunnableContext runnable) {
      giveUpRunNext();
      context.queues.moveTo(runnable.group());
    }
    return entry;
  }

  /**
   * Runnable contexts go before the run-next slot, and the watcher leaves a busy carrier's alone,
   * so contexts that keep waking each other would starve it.
   */
  private void giveUpRunNext() {
    context.queues.shareRunNext();
  }

  /** Queues a context that has yielded, and returns a runnable one to go before it, if any. */
  public final @Nullable Runnable yieldTo(Object yielder, GroupQueues group) {
    Seat seat = context.seat();
    Runnable successor = null;
    try {
      RunnableContext entry = new RunnableContext(yielder, group);
      if (seat == null || seat.isRecalled()) {
        group.offerRunnable(entry);
      } else {
        // Chosen before the other is queued, or it would often be the same context.
        successor = turnTo(seat.search.nextRunnable(), seat);
        if (successor == null) {
          giveUpRunNext();
          seat.search.preferChore(group);
        }
        seat.search.offerRunnable(entry);
      }
    } catch (OutOfMemoryError noRoom) {
      driver.requeue(yielder, group);
    }
    dispatcher.request(group.preferredNode());
    return successor;
  }

  /**
   * Queues again a chore for which no context could be made. One that frees up can still run it.
   */
  public final void putBack(Runnable chore) {
    dispatcher.router.putBack(chore);
    limit.release();
    Retry.pause(); // The next search may well find the same chore.
  }

  /**
   * Returns whether the mounted context should now yield, to share the seat for a slice. If so it
   * calls {@link CarrierDriver#endSharing} afterwards.
   */
  public final boolean beginSharing(GroupQueues group) {
    Seat seat = context.seat();
    if (seat == null || !seat.shareWanted) {
      return false;
    }
    context.queues.shareRunNext();
    return dispatcher.beginSharing(seat, group);
  }

  /** Whether the mounted context has no reason to yield. Only a hint, so any thread may ask. */
  public final boolean hasNothingElseToDo() {
    Seat seat = context.seat();
    return seat != null
        && !seat.isRecalled()
        && !context.queues.hasRunNext()
        && !seat.search.seesWork();
  }

  /** Makes a task the worker's next; see {@link ContextDriver#tryPushLocal}. */
  public final boolean tryPushLocal(@Nullable GroupQueues group, Runnable chore) {
    return context.tryPushLocal(group, chore);
  }

  /** Passes the seat on. The worker stands down once the mounted context leaves it. */
  public final void stepAside() {
    context.stepAside();
  }

  /**
   * Names the context to alert when the seat is recalled or revoked. Pairs with alertSeatUsers(),
   * which follows that event: alert the context after this, in case the event came first.
   */
  public final void lendSeatTo(HomeContext mounted) {
    context.carried = mounted;
  }

  /** Call after each unmounting, to end any loan of the seat. */
  public final void unmounted(CarriedThread thread) {
    if (Recording.chores) {
      thread.recordedTask = context.recordedTask;
      FlightEvents.unmount();
    }
    HomeContext borrower = context.carried;
    if (borrower != null) {
      Seat seat = context.seat();
      if (seat != null) {
        seat.meter.countForks(borrower);
      }
      context.carried = null;
    }
  }

  /** For metrics: the mounted context has taken tasks from another's queue. */
  public final void stole(GroupQueues group, int tasks, boolean acrossNodes) {
    context.stole(group, tasks, acrossNodes);
  }

  public final Thread thread() {
    return context.thread();
  }

  public final boolean isSeated() {
    return context.isSeated();
  }

  /** The group of the chore that was found last. */
  public final GroupQueues group() {
    return context.queues.group();
  }

  public final SchedulingRing ring() {
    return context.queues.ring();
  }

  public final int cpu() {
    return context.cpu();
  }

  public final int node() {
    return context.node();
  }
}
