package dev.baton.thread;

import dev.baton.groups.RunnableContext;
import dev.baton.internal.Errands;
import dev.baton.thread.diagnostics.FlightEvents;
import dev.baton.thread.diagnostics.Recording;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The watcher's look at one scheduler. It mends what no running code can: a task that blocked
 * without saying so, a run-next chore behind a long parent, and a runnable context that may hold
 * the lock that every running task is spinning on.
 */
final class Lookout {
  /** How soon to look again, most urgent first. */
  enum Urgency {
    /** A thread looks blocked. */
    SUSPECT,
    /** A run-next slot is full. */
    RUN_NEXT,
    /** Work is waiting for a seat. */
    WAITING,
    NONE;

    Urgency or(Urgency other) {
      return compareTo(other) <= 0 ? this : other;
    }
  }

  private static final long RESCUE_NANOS = 10_000_000;
  private static final long SEATLESS_RESCUE_NANOS = 500_000_000;

  final AtomicLong revocations = new AtomicLong();
  final AtomicLong rescues = new AtomicLong();

  final ThreadScheduler scheduler;
  private final Dispatcher dispatcher;

  /** Contexts that were resumed without a seat, and may still be running. */
  private final List<WorkerContext> rescued = new ArrayList<>();

  /** Contexts that the last look found reason to look at again. */
  private final List<WorkerContext> suspects = new ArrayList<>();

  private boolean hasWork;
  private boolean saturated;

  /** Whether this scheduler's queued work could use a seat that was revoked. */
  private boolean mayUseSeat;

  /** Whether a thread was left to block on its seat. */
  private boolean seatWasted;

  private boolean progressed;
  private boolean stalled;
  private long stalledSince;
  private boolean limitReported;

  Lookout(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
    this.dispatcher = scheduler.dispatcher;
  }

  /** Begins a look, and returns whether the scheduler has work that another's core could serve. */
  boolean wantsCore() {
    hasWork = dispatcher.rings.hasWork();
    if (!hasWork && scheduler.registration.letGo()) {
      hasWork = dispatcher.rings.hasWork();
    }
    mayUseSeat = hasWork && (dispatcher.inFlight.hasRoom() || dispatcher.rings.hasRunnable());
    if (hasWork) {
      scheduler.registration.keep();
      dispatcher.lookAgain(); // Retries a grant for which there was no thread.
    } else if (dispatcher.proxy.withdraw()) {
      dispatcher.stopSearching();
    }
    return hasWork
        && dispatcher.proxy.isRequesting()
        && dispatcher.proxy.active() < dispatcher.proxy.capacity();
  }

  /**
   * Looks at the contexts.
   *
   * @param thorough whether at all of them, or only those that have a seat or gave cause last time
   */
  Urgency look(long now, boolean coreWanted, boolean thorough) {
    boolean requesting = dispatcher.proxy.isRequesting();
    saturated = hasWork && requesting;
    Urgency urgency = hasWork || requesting ? Urgency.WAITING : Urgency.NONE;
    progressed = false;
    seatWasted = false;
    Collection<WorkerContext> contexts = thorough ? scheduler.pool.contexts : seatedOrSuspect();
    suspects.clear();
    for (WorkerContext context : contexts) {
      Urgency own = lookAt(context, now, coreWanted);
      if (own != Urgency.NONE) {
        suspects.add(context);
        urgency = urgency.or(own);
      }
    }

    adjustInFlight(now);
    runOverdueTimers(now);
    rescueIfStalled(now);
    scheduler.pool.yieldSpares();
    reportLimit();
    return urgency;
  }

  private Set<WorkerContext> seatedOrSuspect() {
    Set<WorkerContext> contexts = new HashSet<>(suspects);
    for (Seat seat : scheduler.census.seats) {
      WorkerContext occupant = seat.occupant;
      if (occupant != null) {
        contexts.add(occupant);
      }
    }
    return contexts;
  }

  private Urgency lookAt(WorkerContext context, long now, boolean coreWanted) {
    Observation seen = context.observation;
    Seat seat = context.seat();
    progressed |= seen.update(context.progress, now) && seat != null;
    if (seat != null) {
      seat.meter.look(context, now);
    }
    Urgency urgency = freeRunNext(context);

    if (seat == null || !(hasWork || coreWanted || seat.isRecalled())) {
      seen.acquit();
      return urgency;
    }
    if (hasWork) {
      askForTurn(context, seat, now);
    }
    return urgency.or(revokeIfBlocked(context, coreWanted || seat.isRecalled()));
  }

  /**
   * Has the seat's next search serve whatever has waited. If no search has come by the next look,
   * the running task is asked to share the seat at its next fork, join or loop chunk.
   */
  private void askForTurn(WorkerContext context, Seat seat, long now) {
    if (seat.search.hasMissedTurn(now)
        && (dispatcher.rings.hasRunnable()
            || (dispatcher.inFlight.mayShareWithNewTask()
                && dispatcher.rings.hasUnattendedChores()))) {
      seat.shareWanted = true;
      context.alertSeatUsers();
    }
  }

  private Urgency freeRunNext(WorkerContext context) {
    Observation seen = context.observation;
    boolean occupied = context.queues.hasRunNext();
    boolean stale = occupied && seen.hadRunNext;
    seen.hadRunNext = occupied && !stale;
    if (stale) {
      context.queues.revealRunNext();
      dispatcher.lookAgain();
    }
    // While other work waits for a seat, the chore could not start any sooner elsewhere.
    if (occupied && !saturated) {
      return Urgency.RUN_NEXT;
    }
    return context.seat() != null && context.queues.attendsLocalQueue()
        ? Urgency.WAITING
        : Urgency.NONE;
  }

  private Urgency revokeIfBlocked(WorkerContext context, boolean coreWanted) {
    Observation seen = context.observation;
    HomeContext carried = context.carried;
    if (seen.staysInSection(carried != null ? carried : context)) {
      revoke(context);
      return Urgency.SUSPECT;
    }
    if (!seen.isBlocked(context.thread())) {
      seen.acquit();
      return Urgency.WAITING;
    }
    if (!coreWanted && !mayUseSeat && wouldStall(context)) {
      context.hasBlocked = true;
      seatWasted = true; // No task would be let in, so taking the seat would only cost switches.
      return Urgency.WAITING;
    }
    if (seen.convict(context.thread())) {
      seen.acquit();
      revoke(context);
    }
    return Urgency.SUSPECT;
  }

  /** Whether the context counts against the limit on tasks in flight if it loses its seat. */
  private boolean wouldStall(WorkerContext context) {
    HomeContext carried = context.carried;
    HomeContext task = carried != null ? carried : context;
    return !task.isBlocking()
        && !task.expectsBlocking
        && (scheduler.carriage == null || context.thread().getState() == Thread.State.BLOCKED);
  }

  void revoke(WorkerContext context) {
    // Marked first: a context clears the mark after it has found its seat gone.
    context.setStalled(wouldStall(context));
    Seat seat = context.vacate();
    if (seat == null) {
      context.setStalled(false);
      dispatcher.lookAgain();
      return;
    }
    revocations.incrementAndGet();
    dispatcher.pass(seat);
    mayUseSeat = dispatcher.inFlight.hasRoom() || dispatcher.rings.hasRunnable();
    record(context, "blocked without saying so");
  }

  private void adjustInFlight(long now) {
    InFlightLimit inFlight = dispatcher.inFlight;
    boolean heldBack =
        hasWork
            && (inFlight.isReached(/* seatsInHand= */ 0) || (seatWasted && !inFlight.hasRoom()));
    if (inFlight.adjust(now, scheduler.census.finishedOnSeats(), heldBack)) {
      dispatcher.lookAgain();
    }
  }

  private void runOverdueTimers(long now) {
    DueTimers timers = scheduler.intake.dueTimers;
    if (timers.needsWorker(now)) {
      rescues.incrementAndGet(); // First, so that metrics never show less overshoot than there is.
      if (!scheduler.pool.activate(null, timers, /* steer= */ false)) {
        rescues.decrementAndGet();
        timers.ended();
      }
    }
  }

  private void rescueIfStalled(long now) {
    if (progressed || !hasWork) {
      stalled = false;
    } else if (!stalled) {
      stalled = dispatcher.rings.hasRunnable();
      stalledSince = now;
    } else if (scheduler.carriage != null) {
      rescueCarried(scheduler.carriage, now);
    } else if (isRescueDue(now - stalledSince)) {
      stalledSince = now;
      // A scheduler without any seat is waiting for its turn, which the resource manager bounds.
      RunnableContext runnable =
          dispatcher.proxy.active() > 0 ? dispatcher.rings.claimRunnable() : null;
      stalled = runnable != null;
      if (runnable != null) {
        rescues.incrementAndGet();
        rescued.add(WorkerContext.of(runnable));
        WorkerContext.of(runnable).handOver(null, /* steer= */ false);
        record(WorkerContext.of(runnable), "resumed beyond the budget, as nothing else progressed");
      }
    }
  }

  /**
   * A carried context can unmount inside Baton's own code, while it is granting the very seat that
   * it then needs. So it is rescued in the end even if the scheduler has no seat.
   */
  private void rescueCarried(Carriage carriage, long now) {
    long patience = dispatcher.proxy.active() > 0 ? RESCUE_NANOS : SEATLESS_RESCUE_NANOS;
    if (now - stalledSince >= patience * (1 + carriage.rescuers.get())) {
      stalledSince = now;
      stalled = carriage.rescue(rescues);
    }
  }

  /** Each rescued context that still runs makes the next wait longer, so overshoot grows slowly. */
  private boolean isRescueDue(long stalledNanos) {
    if (stalledNanos < RESCUE_NANOS) {
      return false;
    }
    rescued.removeIf(
        context -> context.seat() != null || context.thread().getState() != Thread.State.RUNNABLE);
    return stalledNanos >= RESCUE_NANOS * (1 + rescued.size());
  }

  private void record(WorkerContext context, String reason) {
    if (Recording.on) {
      FlightEvents.compensation(scheduler.census.label, context.thread(), reason);
    }
  }

  private void reportLimit() {
    if (limitReported || scheduler.pool.limitHits.get() == 0) {
      return;
    }
    limitReported = true;
    String warning =
        "Scheduler "
            + scheduler.policy().name()
            + " can have no more than its "
            + scheduler.census.countContexts().all()
            + " threads, so ready work has to wait. The limit is the policy's maxContexts, the process's ("
            + scheduler.environment.threadLimit().limit()
            + ") or the operating system's. metrics().contextLimitHits() counts further cases.";
    Errands.run(
        "baton-warning",
        () -> System.getLogger("dev.baton").log(System.Logger.Level.WARNING, warning));
  }
}
