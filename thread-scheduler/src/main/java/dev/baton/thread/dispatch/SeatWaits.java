package dev.baton.thread.dispatch;

import dev.baton.groups.ContextQueues;
import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import dev.baton.spi.Timers;
import dev.baton.waiting.Waiter;
import dev.baton.waiting.Waits;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link WorkerContext} gives its seat up in the middle of a task, and gets one back: to
 * wait, to yield, to share it, or because it was recalled.
 */
final class SeatWaits {
  /** How long a wait spins at most while other work could use the seat. */
  private static final long HURRIED_NANOS = 5_000;

  private final SpinBudget spinBudget = new SpinBudget();

  /** Where the context queues when its wait ends; null if it needs no seat to go on. */
  private @Nullable RunnableContext ticket;

  private final WorkerContext context;
  private final Dispatcher dispatcher;
  private final ContextQueues queues;

  SeatWaits(WorkerContext context) {
    this.context = context;
    dispatcher = context.dispatcher;
    queues = context.queues;
  }

  void suspend(Waiter waiter, long timeoutNanos) {
    ticket =
        context.isBlocking() && context.seat() == null
            ? null
            : new RunnableContext(context, queues.group());
    Timers.Timer timer =
        timeoutNanos == Waits.FOREVER
            ? null
            : dispatcher.scheduler.timers().start(timeoutNanos, waiter.timeout());
    // Committing while still seated is safe: an offer waits in its own field until this is done.
    if (waiter.commit()) {
      spinBudget.beforeSleep();
      passSeat(waiter.isContended() && !context.isBlocking() && !context.expectsBlocking);
      awaitResumption(waiter);
    }
    if (timer != null) {
      timer.stop();
    }
  }

  void resume() {
    RunnableContext runnable = ticket;
    if (runnable == null) {
      context.handOver(null, /* steer= */ false);
    } else {
      queue(runnable.group(), runnable);
    }
  }

  boolean repay() {
    Seat own = context.seat();
    if (own != null && own.shareWanted) {
      share(own);
    }
    if (context.isSeated()) {
      return true;
    }
    if (dispatcher.lifecycle.isTerminated()) {
      return false; // Only callbacks on the termination run now, and no seat will ever come.
    }
    StackHeadroom.require();
    // Its forks stay its own business. Left to others, each could become one more long computation.
    queues.setBlocked(false);
    queues.shareRunNext();
    queues.group().offerRunnable(new RunnableContext(context, queues.group()));
    // Requested first, so that the resource manager never takes the scheduler for idle.
    Seat held = context.vacate();
    dispatcher.request(queues.group().preferredNode());
    dispatcher.release(held, /* searching= */ false);
    awaitResumption(null);
    return context.isSeated();
  }

  void yieldNow() {
    StackHeadroom.require();
    if (context.isBlocking() || !context.isSeated()) {
      context.checkpoint();
      return;
    }
    queues.leave();
    if (dispatcher.rings.hasWork()) {
      yieldSeat(/* forSlice= */ false);
    } else {
      Spin.yieldToSystem();
    }
  }

  long spinNanos() {
    if (context.seat() == null || dispatcher.proxy.capacity() == 1) {
      return 0;
    }
    queues.shareRunNext(); // It may be what the wait is for.
    return dispatcher.proxy.isRequesting() && dispatcher.rings.hasWork()
        ? HURRIED_NANOS
        : Math.max(HURRIED_NANOS, spinBudget.nanos());
  }

  void passSeat(boolean stalls) {
    context.beginBlock();
    queues.leave();
    Seat held = context.vacate();
    context.setStalled(stalls);
    if (held != null) {
      dispatcher.pass(held);
    } else {
      dispatcher.lookAgain();
    }
  }

  private void yieldSeat(boolean forSlice) {
    RunnableContext own = new RunnableContext(context, queues.group());
    Seat held = context.vacate();
    if (held == null) {
      dispatcher.lookAgain(); // The seat may have been revoked before the queues were left.
      return;
    }
    // Chosen before this context queues, or it would often be this context.
    RunnableContext successor = held.search.nextRunnable();
    queues.group().offerRunnable(own);
    dispatcher.searchers.increment();
    if (successor != null) {
      WorkerContext.of(successor).handOver(held, /* steer= */ false);
    } else {
      if (!forSlice) {
        held.search.preferChore(queues.group());
      }
      dispatcher.passOn(held, /* afterYield= */ true);
    }
    awaitResumption(null);
  }

  /** Sleeps in the middle of a task. Without a waiter, an interrupt is only kept for later. */
  private void awaitResumption(@Nullable Waiter waiter) {
    boolean interrupted = false;
    context.asleep = true;
    while (!context.wakeUp.park(Waits.FOREVER)) {
      if (waiter != null) {
        waiter.noteInterrupt();
      } else {
        interrupted |= Thread.interrupted();
      }
    }
    context.asleep = false;
    if (context.takeOffer(spinBudget)) {
      dispatcher.stopSearching();
    }
    context.endBlock(queues.group(), waiter);
    if (interrupted) {
      context.thread.interrupt();
    }
    if (waiter == null) {
      // The task did not ask to wait, so an unpark that this sleep used up may have been its own.
      LockSupport.unpark(context.thread);
    }
  }

  /**
   * Any thread: has the sleeping context resumed, with a seat unless memory is short.
   *
   * @param prepared its entry, if one was made before it went to sleep
   */
  void queue(GroupQueues group, @Nullable RunnableContext prepared) {
    try {
      RunnableContext runnable = prepared != null ? prepared : new RunnableContext(context, group);
      Worker waker = dispatcher.driver.callersWorker();
      Seat wakers = waker == null ? null : waker.context.seat();
      group.offerRunnable(runnable);
      if (wakers != null) {
        wakers.search.cache(runnable);
      }
    } catch (OutOfMemoryError noRoom) {
      context.handOver(null, /* steer= */ false); // As overshoot, until its next checkpoint.
      return;
    }
    dispatcher.request(group.preferredNode());
  }

  /** Lets waiting work have the seat for a slice. The forked tasks stay this context's business. */
  private void share(Seat own) {
    StackHeadroom.require();
    queues.shareRunNext();
    if (dispatcher.beginSharing(own, queues.group())) {
      try {
        yieldSeat(/* forSlice= */ true);
      } finally {
        dispatcher.sharers.add(queues.group(), -1);
      }
    }
  }
}
