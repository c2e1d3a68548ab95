package dev.baton.thread.dispatch;

import dev.baton.groups.GroupQueues;
import dev.baton.groups.RunnableContext;
import dev.baton.internal.Spin;
import dev.baton.resource.kernel.ThreadProbe;
import dev.baton.thread.contexts.Lifecycle;
import dev.baton.thread.recording.Recording;
import dev.baton.waiting.Waits;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The dispatch loop of one thread: find a chore, run it, and sleep when there is none. This class
 * runs chores on its own stack; a {@link Carrier} mounts other threads to run them.
 */
public class Worker {
  final WorkerThread thread;
  final WorkerContext context;

  final Lifecycle lifecycle;
  final Dispatcher dispatcher;
  final SpinBudget spinBudget = new SpinBudget();

  /** Whether this worker holds one of the scheduler's searcher counts. */
  private boolean searching;

  protected Worker(Dispatcher dispatcher, String name) {
    this.dispatcher = dispatcher;
    lifecycle = dispatcher.lifecycle;
    thread =
        WorkerThread.create(
            dispatcher.threads.origin(), name, dispatcher.scheduler.policy().contextStackSize());
    context = new WorkerContext(dispatcher, thread);
    thread.attach(this);
  }

  static @Nullable Worker of(Thread thread) {
    return thread instanceof WorkerThread own ? own.worker : null;
  }

  /** The thread's life. Returns true if the thread is to sleep on, and call this again. */
  boolean run() {
    try {
      prepareThread();
      while (!lifecycle.isTerminated() && awaitOffer()) {
        Assignment assignment = context.wakeUp.takeAssignment();
        if (!takeOffer() && assignment == null) {
          break; // Dismissed.
        }
        standDown(assignment == null ? dispatch() : dispatchAfter(assignment));
      }
      return false;
    } finally {
      dispatcher.pool.retired(this);
      retire();
    }
  }

  final void prepareThread() {
    context.setBinding(dispatcher.proxy.newBinding());
    ThreadProbe probe = ThreadProbe.ofCurrentThread();
    context.observation.probe = probe;
    context.busyTime.clock = probe.cpuClock();
  }

  /** Consumes a wake-up, and returns whether it brought a seat. */
  final boolean takeOffer() {
    searching = context.takeOffer(spinBudget);
    if (!searching) {
      context.runUnseated();
    }
    return searching;
  }

  private @Nullable RunnableContext dispatchAfter(Assignment assignment) {
    runAssigned(assignment);
    Seat seat = context.seat();
    if (seat == null || seat.isRecalled()) {
      return null;
    }
    // The waiter gets its seat back. Any other chore begun here would add to those in flight.
    RunnableContext waiter = runsChoresItself() ? seat.search.runnableAtHand() : null;
    return waiter != null ? waiter : dispatch();
  }

  /** Makes the worker available to whoever has work for it. It may be woken from here on. */
  void becomeSpare() {
    dispatcher.pool.addSpare(this);
  }

  /** Called when the worker has been unused for its keep-alive; false if an offer is on its way. */
  boolean tryStopWaiting() {
    return dispatcher.pool.removeSpare(this);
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
        if (chore instanceof RunnableContext runnable && runsChoresItself()) {
          return runnable;
        }
        runChore(chore, seat.meter);
      } catch (Throwable failure) {
        report(failure);
      }
      seat = endChore(/* fromQueue= */ true);
      if (seat != null && seat.isRecalled()) {
        return null;
      }
    }
    return null;
  }

  // What a carrier does differently.

  boolean runsChoresItself() {
    return true;
  }

  @Nullable Runnable search(Seat seat) {
    return seat.search.next(context.queues);
  }

  protected @Nullable Runnable take(Assignment assignment) {
    Runnable chore = assignment.next();
    if (chore != null) {
      enterGroupOf(assignment);
    }
    return chore;
  }

  final void enterGroupOf(Assignment assignment) {
    GroupQueues group = assignment.group();
    context.queues.moveTo(group != null ? group : context.queues.ring().defaultGroup());
  }

  /** The last thing that the worker does. */
  protected void retire() {}

  /** Any thread: about how many contexts it keeps that have no chore. */
  protected int spareContexts() {
    return 0;
  }

  private void report(Throwable failure) {
    context.inTask = true; // The handler is the program's code, and a close must not wait for ever.
    dispatcher.scheduler.report(failure);
  }

  /** Returns the seat that the context has now. */
  private @Nullable Seat endChore(boolean fromQueue) {
    context.tidyAfterChore();
    context.inTask = false;
    if (runsChoresItself()) {
      context.countFinished(fromQueue);
    }
    return context.seat();
  }

  /** Runs an assignment's chores. One that came with a seat ends when that does. */
  private void runAssigned(Assignment assignment) {
    boolean seated = context.seat() != null;

    try {
      while (runNextOf(assignment) && (seated ? context.isSeated() : mayGoOnUnseated())) {}
    } finally {
      assignment.ended();
    }
  }

  /** A timer that has waited comes back with a seat, and that belongs to the dispatch loop. */
  private boolean mayGoOnUnseated() {
    return context.seat() == null
        && (runsChoresItself() || !dispatcher.inFlight.isReached(/* seatsInHand= */ 0));
  }

  /** Returns false if there was no chore. */
  final boolean runNextOf(Assignment assignment) {
    try {
      Runnable chore = take(assignment);
      if (chore == null) {
        return false;
      }
      Seat seat = context.seat();
      runChore(chore, seat == null ? null : seat.meter);
    } catch (Throwable failure) {
      report(failure);
    }
    endChore(/* fromQueue= */ false);
    return true;
  }

  final void stopSearching() {
    if (searching) {
      searching = false;
      dispatcher.stopSearching();
    }
  }

  private void runChore(Runnable chore, @Nullable SeatMeter meter) {
    stopSearching();
    context.inTask = true;
    run(chore, meter);
  }

  void run(Runnable chore, @Nullable SeatMeter meter) {
    context.progress++;
    if (meter != null) {
      meter.chores++;
    }
    // An interrupt meant for the last chore stops here. The check for shutdownNow comes after the
    // clearing, as its interrupt comes after its flag, so that one is never lost.
    Thread.interrupted();
    if (lifecycle.isStopping()) {
      thread.interrupt();
    }
    if (Recording.chores && meter != null) {
      meter.runRecorded(context, chore);
    } else if (chore instanceof Timed timed) {
      timed.run(); // Apart, so that the JIT sees only the program's classes at the next call.
    } else {
      chore.run();
    }
  }

  private @Nullable Runnable spinForWork(Seat seat) {
    if (spinBudget.nanos() == 0 || !(searching || (searching = dispatcher.tryStartSearching()))) {
      return null;
    }
    dispatcher.spinners.incrementAndGet();
    try {
      SpinningSearch spin = new SpinningSearch(seat);
      Spin.until(spin, spinBudget.nanos());
      return spin.found;
    } finally {
      dispatcher.spinners.decrementAndGet();
    }
  }

  /** Becomes a spare, and gives the seat to a runnable context or back to the resource manager. */
  final void standDown(@Nullable RunnableContext successor) {
    context.idle = true;
    context.queues.leave();
    Seat seat = context.vacate();
    boolean wasStalled = context.isStalled();
    context.setStalled(false);
    spinBudget.beforeSleep();
    // A spare before the seat is free, so that a grant that follows finds it and starts no thread.
    becomeSpare();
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
    if (wasStalled && runsChoresItself()) {
      dispatcher.revoker.replaceBlockedTasks();
    }
    lifecycle.exit();
  }

  /** Sleeps until it is offered a seat or dismissed; false if it retires unused instead. */
  final boolean awaitOffer() {
    long keepAlive = Waits.nanos(dispatcher.scheduler.policy().keepAlive());
    long start = System.nanoTime();
    Thread.interrupted(); // Left by its last chore.
    for (long left = keepAlive; !context.wakeUp.park(left); ) {
      // A host that cleans up after a program interrupts its threads, and waits for them to end.
      left = Thread.interrupted() ? 0 : keepAlive - (System.nanoTime() - start);
      if (left <= 0) {
        if (tryStopWaiting()) {
          return false;
        }
        left = Waits.FOREVER; // Someone has claimed this worker, and the offer is on its way.
      }
    }
    return true;
  }

  /** Holds once the worker has a chore, or a reason to stand down. */
  private final class SpinningSearch implements BooleanSupplier {
    private final Seat seat;
    @Nullable Runnable found;

    SpinningSearch(Seat seat) {
      this.seat = seat;
    }

    @Override
    public boolean getAsBoolean() {
      GroupQueues group = seat.search.home().findWork();
      // Standing down asks for a virtual processor where such work wants to be.
      boolean wantedElsewhere =
          group != null
              && group.preferredNode() != GroupQueues.ANYWHERE
              && group.node() != seat.processor.node();
      return wantedElsewhere
          || (group != null && (found = search(seat)) != null)
          || seat.isRecalled();
    }
  }
}
