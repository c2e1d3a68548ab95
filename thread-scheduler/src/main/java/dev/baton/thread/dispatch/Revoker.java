package dev.baton.thread.dispatch;

import dev.baton.thread.recording.FlightEvents;
import dev.baton.thread.recording.Recording;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Takes seats from tasks that have blocked without saying so. The watcher finds the first of them.
 * From then on each such task, as it ends, finds the next: one thread that looks every so often
 * could not keep up with a service whose every request blocks.
 */
public final class Revoker {
  /** How many seats a worker looks at. Each may cost a question to the kernel. */
  private static final int SEATS_PER_LOOK = 2;

  public final AtomicLong revocations = new AtomicLong();

  private final Dispatcher dispatcher;

  /** Where the next look begins. Racy, which at worst has one seat looked at twice. */
  private int nextSeat;

  Revoker(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  /**
   * For a worker whose task has ended without its seat, and which is now a spare. If there is work,
   * a seat that this frees comes straight to that worker, with no thread switch.
   */
  void replaceBlockedTasks() {
    Seat[] seats = dispatcher.seats;
    try {
      for (int left = Math.min(SEATS_PER_LOOK, seats.length); left > 0; left--) {
        WorkerContext occupant = seats[Math.floorMod(nextSeat++, seats.length)].occupant;
        if (occupant != null
            && occupant.inTask
            && dispatcher.inFlight.hasRoom()
            && occupant.isBlockedNow()) {
          revoke(occupant);
        }
      }
    } catch (VirtualMachineError | LinkageError noRoom) {
      // This worker is listed as a spare, so a seat offered to it would be lost if it died.
      // The watcher looks instead.
      dispatcher.registration.keep();
    }
  }

  /** Whether the context counts against the limit on tasks in flight if it loses its seat. */
  public boolean wouldStall(WorkerContext context) {
    HomeContext carried = context.carried;
    HomeContext task = carried != null ? carried : context;
    return !task.isBlocking()
        && !task.expectsBlocking
        && (dispatcher.driver.contextsAreWorkers()
            || context.thread().getState() == Thread.State.BLOCKED);
  }

  /** Any thread: takes the context's seat, if it still has one, and passes that on. */
  public void revoke(WorkerContext context) {
    // One at a time, or the loser would clear the marks that the winner has set.
    if (!context.revoking.compareAndSet(false, true)) {
      return;
    }
    Seat seat;
    try {
      seat = context.seat() == null ? null : markAndVacate(context);
    } finally {
      context.revoking.set(false);
    }
    if (seat == null) {
      dispatcher.lookAgain(); // The marks may have held work back for a moment.
      return;
    }
    revocations.incrementAndGet();
    if (context.queues.hasRunNext()) {
      context.queues.revealRunNext(); // It may be what the thread is waiting for.
      // A queue remembers one revealed chore, so this may have hidden a newer one again.
      // The watcher's next look reveals that one.
      dispatcher.registration.keep();
    }
    dispatcher.pass(seat);
    if (Recording.on) {
      FlightEvents.compensation(dispatcher.label, context.thread(), "blocked without saying so");
    }
  }

  private @Nullable Seat markAndVacate(WorkerContext context) {
    // Marked first: a context clears the mark after it has found its seat gone.
    context.setStalled(wouldStall(context));
    context.queues.setBlocked(true);
    Seat seat = context.vacate();
    if (seat == null) {
      context.setStalled(false);
      context.queues.setBlocked(false);
    }
    return seat;
  }
}
