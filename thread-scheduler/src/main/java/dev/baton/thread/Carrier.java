package dev.baton.thread;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.groups.SchedulingRing;
import dev.baton.internal.ExecutionContext;
import org.jspecify.annotations.Nullable;

/**
 * A worker in its role under a {@link Carriage}. It keeps the seat, the search and the local queue,
 * and lends them to the context that it has mounted. Only code on the worker's own platform thread
 * may call these methods, so a mounted context must not move to another in the middle of one.
 */
public abstract class Carrier {
  private final WorkerContext context;

  protected Carrier(Worker worker) {
    context = worker.context;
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

  /** Runs a chore on some context, or mounts a {@link RunnableContext}. */
  protected abstract void carry(Runnable chore);

  /** The last thing that the worker does. */
  protected abstract void retire();

  /** The dispatch loop's next step; null if there is no work, or the seat has to be given up. */
  public final @Nullable Runnable nextChore() {
    Seat seat = context.seat();
    Runnable chore = seat == null || seat.isRecalled() ? null : seat.search.next(context.queues);
    if (seat != null) {
      seat.meter.carrying(context, chore);
    }
    if (chore != null) {
      context.progress++;
    }
    return chore;
  }

  /** Queues a context that has yielded, and returns a runnable one to go before it, if any. */
  public final @Nullable RunnableContext yieldTo(RunnableContext yielder) {
    Seat seat = context.seat();
    RunnableContext successor = null;
    if (seat == null || seat.isRecalled()) {
      yielder.group().offerRunnable(yielder);
    } else {
      // Chosen before the other is queued, or it would often be the same context.
      successor = seat.search.nextRunnable();
      seat.meter.carrying(context, successor);
      if (successor == null) {
        seat.search.preferChore(yielder.group());
      } else {
        context.progress++;
      }
      seat.search.offerRunnable(yielder);
    }
    context.scheduler.dispatcher.request(yielder.group().preferredNode());
    return successor;
  }

  /** Makes a task the worker's next; false if it has no seat to run it with. */
  public final boolean tryPushLocal(Runnable chore) {
    if (context.seat() == null) {
      return false;
    }
    context.queues.pushLocal(Timed.ifWanted(ring().defaultGroup(), chore));
    Watcher.armWithHeadroom();
    return true;
  }

  /** Passes the seat on. The worker stands down once the mounted context leaves it. */
  public final void stepAside() {
    context.stepAside();
  }

  /**
   * Names the context to alert when the seat is recalled or revoked. Pairs with alertSeatUsers(),
   * which follows that event: alert the context after this, in case the event came first.
   */
  public final void lendSeatTo(@Nullable ExecutionContext mounted) {
    context.carried = mounted;
  }

  /** Watcher only: whether the platform thread is blocked, and so whatever it has mounted. */
  public final boolean seemsBlocked() {
    return context.observation.isBlocked(context.thread());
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
