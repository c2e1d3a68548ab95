package dev.baton.thread.watch;

import dev.baton.internal.CallbackThreads;
import dev.baton.resource.kernel.CpuClock;
import dev.baton.thread.contexts.InFlightLimit;
import dev.baton.thread.dispatch.Dispatcher;
import dev.baton.thread.dispatch.DueTimers;
import dev.baton.thread.dispatch.HomeContext;
import dev.baton.thread.dispatch.Observation;
import dev.baton.thread.dispatch.Seat;
import dev.baton.thread.dispatch.WorkerContext;
import dev.baton.thread.service.Watched.Urgency;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The watcher's look at one scheduler. It mends what no running code can: a task that blocked
 * without saying so, a run-next chore behind a long parent, work or a due timer that waits behind
 * long tasks, and a runnable context that may hold the lock that every running task is spinning on.
 */
public final class StallDetector {
  /** How long a chore that has pushed tasks may keep the watcher looking, if it is blocked. */
  private static final long WATCHED_NANOS = 50_000_000;

  /** For how long after a revocation a task that looks blocked is believed at first sight. */
  private static final long LATELY_NANOS = 2_000_000;

  /** The native CPU clock is slow to load but quick to read, which pays after this many. */
  private static final long REVOCATIONS_FOR_EXACT_CLOCK = 2_000;

  private final Dispatcher dispatcher;

  /** Contexts that the last look found reason to look at again. */
  private final List<WorkerContext> suspects = new ArrayList<>();

  private boolean hasWork;
  private boolean saturated;

  /** Whether this scheduler's queued work could use a seat that was revoked. */
  private boolean mayUseSeat;

  /** Whether a thread was left to block on its seat. */
  private boolean seatWasted;

  private long revocationsSeen;
  private long revokedAt = System.nanoTime() - LATELY_NANOS;

  private boolean progressed;
  private boolean stalled;
  private long stalledSince;
  private boolean limitReported;

  public StallDetector(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  /** Begins a look, and returns whether the scheduler has work that another's core could serve. */
  public boolean wantsCore() {
    hasWork = dispatcher.rings.hasWork();
    if (!hasWork && dispatcher.registration.letGo()) {
      hasWork = dispatcher.rings.hasWork();
    }
    mayUseSeat = hasWork && (dispatcher.inFlight.hasRoom() || dispatcher.rings.hasRunnable());
    if (hasWork) {
      dispatcher.registration.keep();
      dispatcher.lookAgain(); // Retries a grant for which there was no thread.
    } else {
      if (dispatcher.proxy.withdraw()) {
        dispatcher.stopSearching();
      }
      dispatcher.lifecycle.terminateIfQuiet(); // No worker may be coming to do that.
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
  public Urgency look(long now, boolean coreWanted, boolean thorough) {
    boolean requesting = dispatcher.proxy.isRequesting();
    saturated = hasWork && requesting;
    Urgency urgency = hasWork || requesting ? Urgency.WAITING : Urgency.NONE;
    progressed = false;
    seatWasted = false;
    Collection<WorkerContext> contexts = thorough ? dispatcher.pool.contexts : seatedOrSuspect();
    suspects.clear();
    for (WorkerContext context : contexts) {
      Urgency own = lookAt(context, now, coreWanted);
      if (own != Urgency.NONE) {
        suspects.add(context);
        urgency = urgency.or(own);
      }
    }

    noteRevocations(now);
    adjustInFlight(now);
    dispatcher.sharers.adjust(now);
    runOverdueTimers(now);
    rescueIfStalled(now);
    dispatcher.pool.yieldSpares();
    reportLimit();
    return urgency;
  }

  private Set<WorkerContext> seatedOrSuspect() {
    Set<WorkerContext> contexts = new HashSet<>(suspects);
    for (Seat seat : dispatcher.seats) {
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

    // Without its seat, a blocked task needs no more looks, and an idle process has no wake-ups.
    coreWanted |= !hasWork && urgency != Urgency.NONE && seen.choreNanos() > WATCHED_NANOS;
    if (seat == null || !(hasWork || coreWanted || seat.isRecalled())) {
      seen.forgetBlocked();
      return urgency;
    }
    if (hasWork) {
      askForTurn(context, seat, now);
    }
    return urgency.or(revokeIfBlocked(context, now, coreWanted || seat.isRecalled()));
  }

  /**
   * Has the seat's next search serve whatever has waited. If no search has come by the next look,
   * the running task is asked to share the seat at its next fork, join or loop chunk.
   */
  private void askForTurn(WorkerContext context, Seat seat, long now) {
    if (seat.search.hasMissedTurn(now)
        && (dispatcher.rings.hasRunnable() || dispatcher.choresToShareWith() != null)) {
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
    // A running task's pushes have no fence, so the last searcher may have missed one.
    return context.seat() != null && (context.queues.isAttended() || context.carried != null)
        ? Urgency.WAITING
        : Urgency.NONE;
  }

  private Urgency revokeIfBlocked(WorkerContext context, long now, boolean coreWanted) {
    Observation seen = context.observation;
    HomeContext carried = context.carried;
    if (seen.staysInSection(carried != null ? carried : context)) {
      revoke(context);
      return Urgency.SUSPECT;
    }
    if (!seen.isBlocked(context.thread())) {
      seen.forgetBlocked();
      return Urgency.WAITING;
    }
    if (!coreWanted && !mayUseSeat && dispatcher.revoker.wouldStall(context)) {
      context.hasBlocked = true;
      seatWasted = true; // No task would be let in, so taking the seat would only cost switches.
      return Urgency.WAITING;
    }
    if (seen.confirmBlocked(context.thread(), now - revokedAt < LATELY_NANOS)) {
      seen.forgetBlocked();
      revoke(context);
      return Urgency.REVOKED;
    }
    return Urgency.SUSPECT;
  }

  private void revoke(WorkerContext context) {
    dispatcher.revoker.revoke(context);
    mayUseSeat = dispatcher.inFlight.hasRoom() || dispatcher.rings.hasRunnable();
  }

  private void noteRevocations(long now) {
    long before = revocationsSeen;
    revocationsSeen = dispatcher.revoker.revocations.get();
    if (revocationsSeen != before) {
      revokedAt = now;
    }
    if (before < REVOCATIONS_FOR_EXACT_CLOCK && revocationsSeen >= REVOCATIONS_FOR_EXACT_CLOCK) {
      CallbackThreads.run("baton-clock", CpuClock::makeExact);
    }
  }

  private void adjustInFlight(long now) {
    InFlightLimit inFlight = dispatcher.inFlight;
    boolean heldBack =
        hasWork
            && (inFlight.isReached(/* seatsInHand= */ 0) || (seatWasted && !inFlight.hasRoom()));
    if (inFlight.adjust(now, finishedOnSeats(), heldBack)) {
      dispatcher.lookAgain();
    }
  }

  private long finishedOnSeats() {
    long finished = 0;
    for (Seat seat : dispatcher.seats) {
      finished += seat.meter.finished;
    }
    return finished;
  }

  private void runOverdueTimers(long now) {
    DueTimers timers = dispatcher.router.dueTimers;
    if (timers.needsWorker(now)) {
      // Counted first, so that metrics never show less overshoot than there is.
      dispatcher.rescues.incrementAndGet();
      if (!dispatcher.pool.activate(null, timers, /* steer= */ false)) {
        dispatcher.rescues.decrementAndGet();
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
    } else if (now - stalledSince >= dispatcher.driver.rescuePatienceNanos()) {
      stalledSince = now;
      stalled = dispatcher.driver.rescue();
    }
  }

  private void reportLimit() {
    if (limitReported || dispatcher.pool.limitHits.get() == 0) {
      return;
    }
    limitReported = true;
    String warning =
        "Scheduler "
            + dispatcher.scheduler.policy().name()
            + " can have no more than its "
            + dispatcher.driver.countContexts().all()
            + " threads, so ready work has to wait. The limit is the policy's maxContexts, the process's ("
            + dispatcher.threads.threadLimit().limit()
            + ") or the operating system's. metrics().contextLimitHits() counts further cases.";
    CallbackThreads.run(
        "baton-warning",
        () -> System.getLogger("dev.baton").log(System.Logger.Level.WARNING, warning));
  }
}
