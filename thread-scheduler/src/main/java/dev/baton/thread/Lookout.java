package dev.baton.thread;

import dev.baton.groups.RunnableContext;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The watcher's look at one scheduler. It mends what no running code can: a task that blocked
 * without saying so, a run-next chore behind a long parent, and a runnable context that may hold
 * the lock that every running task is spinning on.
 */
final class Lookout {
  /** How soon to look again, most urgent first. */
  enum Urgency {
    /** A thread looks blocked, or its successor is likely to. */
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

  /** Rules out a brief wait for a monitor, a page or the collector. */
  private static final int LOOKS_TO_REVOKE = 3;

  private static final long LONG_CHORE_NANOS = 5_000_000;
  private static final long RESCUE_NANOS = 10_000_000;

  final AtomicLong revocations = new AtomicLong();
  final AtomicLong rescues = new AtomicLong();

  private final ThreadScheduler scheduler;
  private final Dispatcher dispatcher;
  private boolean hasWork;
  private boolean progressed;
  private boolean stalled;
  private long stalledSince;
  private int rescuesInARow;
  private boolean limitReported;

  Lookout(ThreadScheduler scheduler) {
    this.scheduler = scheduler;
    this.dispatcher = scheduler.dispatcher;
  }

  /** Begins a look, and returns whether the scheduler has work that another's core could serve. */
  boolean wantsCore() {
    hasWork = dispatcher.rings.hasWork();
    if (hasWork) {
      dispatcher.lookAgain(); // Retries a grant for which there was no thread.
    } else if (dispatcher.proxy.withdraw()) {
      dispatcher.stopSearching();
    }
    return hasWork
        && dispatcher.proxy.isRequesting()
        && dispatcher.proxy.active() < dispatcher.proxy.capacity();
  }

  Urgency look(long now, boolean coreWanted) {
    Urgency urgency = hasWork || dispatcher.proxy.isRequesting() ? Urgency.WAITING : Urgency.NONE;
    progressed = false;
    for (WorkerContext context : scheduler.pool.contexts) {
      urgency = urgency.or(lookAt(context, now, coreWanted || hasWork));
    }
    rescueIfStalled(now);
    reportLimit();
    return urgency;
  }

  private Urgency lookAt(WorkerContext context, long now, boolean seatWanted) {
    Observation seen = context.observation;
    Seat seat = context.seat();
    int progress = context.progress;
    if (progress != seen.progress) {
      seen.progress = progress;
      seen.blockedLooks = 0;
      seen.hadRunNext = false;
      seen.choreSince = now;
      seen.countedLong = false;
      progressed |= seat != null;
    }
    Urgency urgency = freeRunNext(context);
    if (context.inspectRanges(seen::isBlocked)) {
      urgency = urgency.or(Urgency.WAITING);
    }
    if (seat == null || !(seatWanted || seat.isRecalled())) {
      seen.blockedLooks = 0;
      return urgency;
    }
    if (now - seen.choreSince >= LONG_CHORE_NANOS && !seen.countedLong) {
      seen.countedLong = true;
      seat.search.noteLongChore();
    }
    return urgency.or(revokeIfBlocked(context));
  }

  private Urgency freeRunNext(WorkerContext context) {
    Observation seen = context.observation;
    boolean stale = seen.hadRunNext;
    seen.hadRunNext = context.queues.hasRunNext();
    if (seen.hadRunNext && stale) {
      seen.hadRunNext = false;
      // Between the slot and the FIFO the chore is nowhere, and termination must not slip past it.
      if (scheduler.lifecycle.enter()) {
        context.queues.evictRunNext();
        dispatcher.lookAgain();
        scheduler.lifecycle.exit();
      }
      return Urgency.RUN_NEXT;
    }
    return seen.hadRunNext ? Urgency.RUN_NEXT : Urgency.NONE;
  }

  private Urgency revokeIfBlocked(WorkerContext context) {
    Observation seen = context.observation;
    if (!seen.isBlocked(context.thread())) {
      seen.blockedLooks = 0;
      return Urgency.WAITING;
    }
    if (++seen.blockedLooks >= LOOKS_TO_REVOKE) {
      seen.blockedLooks = 0;
      revoke(context);
    }
    return Urgency.SUSPECT;
  }

  void revoke(WorkerContext context) {
    Seat seat = context.vacate();
    if (seat != null) {
      revocations.incrementAndGet();
      dispatcher.pass(seat);
    }
  }

  private void rescueIfStalled(long now) {
    if (progressed) {
      rescuesInARow = 0;
    }
    // Each rescue that changed nothing makes the next wait longer, so overshoot grows only slowly.
    boolean due = stalled && now - stalledSince >= RESCUE_NANOS * (1 + rescuesInARow);
    if (progressed || !hasWork || due) {
      stalled = false;
    } else if (!stalled && dispatcher.rings.hasRunnable()) {
      stalled = true;
      stalledSince = now;
    }
    // A scheduler without any seat is waiting for its turn, which the resource manager bounds.
    RunnableContext runnable =
        due && !progressed && dispatcher.proxy.active() > 0
            ? dispatcher.rings.claimRunnable()
            : null;
    if (runnable != null) {
      rescuesInARow++;
      rescues.incrementAndGet();
      WorkerContext.of(runnable).handOver(null, /* steer= */ false);
    }
  }

  private void reportLimit() {
    if (!limitReported && scheduler.pool.limitHits.get() > 0 && !scheduler.isTerminated()) {
      limitReported = true;
      System.getLogger("dev.baton")
          .log(
              System.Logger.Level.WARNING,
              "Scheduler "
                  + scheduler.policy().name()
                  + " can have no more than its "
                  + scheduler.pool.workerCount()
                  + " threads, so ready work is waiting for blocked tasks. The limit is the policy's maxContexts, the process's ("
                  + scheduler.environment.threadLimit().limit()
                  + ") or the operating system's. metrics().contextLimitHits() counts further cases.");
    }
  }
}
