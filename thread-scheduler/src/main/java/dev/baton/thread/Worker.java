package dev.baton.thread;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.internal.ContextThread;
import dev.baton.internal.Spin;
import dev.baton.internal.Waits;
import dev.baton.resource.kernel.ThreadProbe;
import dev.baton.thread.diagnostics.Recording;
import org.jspecify.annotations.Nullable;

/** A worker thread and its dispatch loop: find a chore, run it, and sleep when there is none. */
public final class Worker extends ContextThread {
  final WorkerContext context;

  /** Null if this thread runs chores on its own stack. */
  final @Nullable Carrier carrier;

  private final ThreadScheduler scheduler;
  private final Dispatcher dispatcher;
  private final Patience patience = new Patience();

  /** Whether this worker holds one of the scheduler's searcher counts. */
  private boolean searching;

  Worker(ThreadScheduler scheduler, String name) {
    super(name, scheduler.policy().contextStackSize());
    this.scheduler = scheduler;
    this.dispatcher = scheduler.dispatcher;
    this.context = new WorkerContext(scheduler, this);
    setContext(context);
    this.carrier = scheduler.carriage == null ? null : scheduler.carriage.newCarrier(this);
  }

  @Override
  public void run() {
    try {
      context.setBinding(dispatcher.proxy.newBinding());
      context.observation.probe = ThreadProbe.ofCurrentThread();
      while (!scheduler.isTerminated() && awaitOffer() && context.takeOffer(patience)) {
        searching = true;
        standDown(dispatch());
      }
    } finally {
      scheduler.pool.retired(this);
      if (carrier != null) {
        carrier.retire();
      }
    }
  }

  /** Runs chores while it has a seat and finds any. Returns a context to hand over to, if any. */
  private @Nullable RunnableContext dispatch() {
    Seat seat = context.seat();
    while (seat != null) {
      try {
        Runnable chore = search(seat);
        if (chore == null && (chore = spinForWork(seat)) == null) {
          return null;
        }
        if (chore instanceof RunnableContext runnable && carrier == null) {
          return runnable;
        }
        runChore(chore, seat.meter);
      } catch (Throwable failure) {
        scheduler.report(failure);
      }
      context.tidyAfterChore();
      seat = context.seat();
      if (seat != null && seat.isRecalled()) {
        return null;
      }
    }
    return null;
  }

  private @Nullable Runnable search(Seat seat) {
    return carrier == null ? seat.search.next(context.queues) : carrier.search(seat);
  }

  private void runChore(Runnable chore, SeatMeter meter) {
    if (searching) {
      searching = false;
      dispatcher.stopSearching();
    }
    if (carrier != null) {
      carrier.carry(chore);
      return;
    }
    context.progress++;
    meter.chores++;
    // An interrupt meant for the last chore stops here. The check for shutdownNow comes after the
    // clearing, as its interrupt comes after its flag, so that one is never lost.
    Thread.interrupted();
    if (scheduler.isStopping()) {
      interrupt();
    }
    if (Recording.chores) {
      meter.runRecorded(context, chore);
    } else {
      // Unwrapped first, so that the JIT sees only the program's classes at this call.
      (chore instanceof Timed timed ? timed.begin() : chore).run();
    }
  }

  private @Nullable Runnable spinForWork(Seat seat) {
    if (patience.nanos() == 0 || !(searching || (searching = dispatcher.tryStartSearching()))) {
      return null;
    }
    long start = System.nanoTime();
    do {
      Spin.pauseSince(start);
      GroupQueues group = seat.search.home().findWork();
      if (group != null) {
        if (group.preferredNode() != GroupQueues.ANYWHERE
            && group.node() != seat.processor.node()) {
          return null; // Standing down asks for a virtual processor where that work wants to be.
        }
        Runnable chore = search(seat);
        if (chore != null) {

          return chore;
        }
      }
    } while (!seat.isRecalled() && System.nanoTime() - start < patience.nanos());
    return null;
  }

  /** Becomes a spare, and gives the seat to a runnable context or back to the resource manager. */
  private void standDown(@Nullable RunnableContext successor) {
    context.idle = true;
    context.queues.leave();
    Seat seat = context.vacate();
    patience.beforeSleep();
    // A spare before the seat is free, so that a grant that follows finds it and starts no thread.
    scheduler.pool.addSpare(this);
    if (successor != null && seat != null) {
      if (!searching) {
        dispatcher.searchers.increment();
      }
      WorkerContext.of(successor).handOver(seat, /* steer= */ false);
    } else {
      if (successor != null) {
        WorkerContext.of(successor).handOver(null, /* steer= */ false); // It will queue again.
      }
      dispatcher.giveBack(seat, searching);
    }
    scheduler.lifecycle.exit();
  }

  /** Sleeps until it is offered a seat or dismissed; false if it retires unused instead. */
  private boolean awaitOffer() {
    long keepAlive = Waits.nanos(scheduler.policy().keepAlive());
    long start = System.nanoTime();
    for (long left = keepAlive; !context.park(left); ) {
      Thread.interrupted();
      left = keepAlive - (System.nanoTime() - start);
      if (left <= 0) {
        if (scheduler.pool.removeSpare(this)) {
          return false;
        }
        left = Waits.FOREVER; // Someone has claimed this worker, and the offer is on its way.
      }
    }
    return true;
  }
}
