package dev.baton.testkit;

import static java.util.Objects.requireNonNull;

import dev.baton.testkit.Actor.State;
import dev.baton.testkit.Simulation.Fault;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The test's own thread while a simulation runs. Nothing tells it when an actor blocks in the JDK
 * or the kernel, so it looks at intervals, and lets the others go on without one that has.
 *
 * <p>Patience is counted in looks and not in time, so that a pause of the whole JVM uses up none.
 */
final class Supervisor {
  private static final long LOOK_NANOS = 2_000_000;

  /** For a wait that only another actor is likely to end. */
  private static final int FEW_LOOKS = 10;

  /** A wait with a timeout, or for I/O, gets this fraction of the patience to end by itself. */
  private static final int BLOCKED_FRACTION = 10;

  final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

  private final Thread thread = Thread.currentThread();
  private final Simulation simulation;
  private final Duration patience;
  private final long patientLooks;
  private boolean interrupted;
  private long stepsSeen = -1;
  private int escapeesSeen;

  // The looks in a row that have seen no step, and of those the latest that saw the running actor
  // so.
  private long stillLooks;
  private long blockedLooks;
  private long parkedLooks;

  /** The looks that found nothing running, since an escapee last came back. */
  private long idleLooks;

  Supervisor(Simulation simulation, Duration patience) {
    this.simulation = simulation;
    this.patience = patience;
    patientLooks =
        Math.max(FEW_LOOKS * BLOCKED_FRACTION, TimeUnit.NANOSECONDS.convert(patience) / LOOK_NANOS);
  }

  boolean isCaller() {
    return thread == Thread.currentThread();
  }

  void wake() {
    LockSupport.unpark(thread);
  }

  /**
   * Runs the simulation until the test has ended and nothing is ready, or until a fault.
   *
   * @param awaitsEscapees whether the actors that are blocked out of sight have to come back too
   */
  void run(boolean awaitsEscapees) {
    synchronized (simulation) {
      simulation.supervisor = this;
      simulation.dispatch();
    }
    for (long due = System.nanoTime() + LOOK_NANOS; ; ) {
      synchronized (simulation) {
        if (isOver(awaitsEscapees)) {
          simulation.endRun();
          break;
        }
        if (System.nanoTime() - due >= 0) {
          look();
          due = System.nanoTime() + LOOK_NANOS;
        }
      }
      LockSupport.parkNanos(this, due - System.nanoTime());
      if (Thread.interrupted()) {
        interrupted = true;
        simulation.fail(new Fault("The test's thread was interrupted", null, true));
      }
    }
    if (interrupted) {
      thread.interrupt();
    }
  }

  private boolean isOver(boolean awaitsEscapees) {
    return simulation.running == null
        && (simulation.fault != null
            || (simulation.isTestOver() && !(awaitsEscapees && simulation.escapees > 0)));
  }

  private void look() {
    if (simulation.trace.count() != stepsSeen) {
      stepsSeen = simulation.trace.count();
      stillLooks = 0;
      blockedLooks = 0;
      parkedLooks = 0;
    }
    if (simulation.escapees != escapeesSeen || (simulation.escapees == 0 && stillLooks == 0)) {
      idleLooks = 0;
    }
    escapeesSeen = simulation.escapees;
    stillLooks++;
    Actor running = simulation.running;
    if (running == null) {
      lookAtIdleness();
    } else if (!running.called) {
      lookAt(running);
    }
  }

  private void lookAtIdleness() {
    if (++idleLooks >= patientLooks) {
      simulation.fail(
          new Fault(
              "Everything has been waiting or blocked for "
                  + patience.toMillis()
                  + " ms of real time",
              null,
              true));
    } else if (stillLooks >= FEW_LOOKS && !simulation.isTestOver() && simulation.jump()) {
      simulation.dispatch();
    }
  }

  private void lookAt(Actor actor) {
    Thread own = requireNonNull(actor.thread);
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(ActorThread.idOf(own));
    Thread.State state = info.getThreadState();
    boolean blocked = state != Thread.State.RUNNABLE || info.isInNative();
    boolean parked = waitsForActor(info);
    blockedLooks = blocked ? blockedLooks + 1 : 0;
    parkedLooks = parked ? parkedLooks + 1 : 0;
    if (parkedLooks >= FEW_LOOKS
        || blockedLooks >= patientLooks / BLOCKED_FRACTION
        || stillLooks >= patientLooks) {
      stepsSeen = -1;
      simulation.letEscape(
          actor
              + (blocked ? " blocked outside Baton" : " ran on without a step")
              + Site.describe(own.getStackTrace()));
    }
  }

  /**
   * A lock that an outsider holds, or has just let go, is as likely to be a logger's or a cache's.
   */
  private boolean waitsForActor(ThreadInfo info) {
    if (info.getLockOwnerId() >= 0) {
      return isActor(info.getLockOwnerId());
    }
    return info.getThreadState() == Thread.State.WAITING
        && !String.valueOf(info.getLockName()).startsWith(ReentrantLock.class.getName());
  }

  private boolean isActor(long threadId) {
    return simulation.begun.stream()
        .anyMatch(actor -> ActorThread.idOf(requireNonNull(actor.thread)) == threadId);
  }

  /** After a fault: unwinds the actors one at a time, so that their clean-up code does not race. */
  void unwindActors() {
    List<Actor> actors;
    synchronized (simulation) {
      simulation.supervisor = this;
      actors = List.copyOf(simulation.begun);
    }
    interrupted = Thread.interrupted();
    for (Actor actor : actors) {
      synchronized (simulation) {
        actor.unwinding = true;
        if (actor.state == State.ESCAPED) {
          requireNonNull(actor.thread).interruptNow();
        }
      }
      LockSupport.unpark(actor.thread);
      awaitEnd(actor);
    }
    synchronized (simulation) {
      simulation.endRun();
    }
    if (interrupted) {
      thread.interrupt();
    }
  }

  /** One that does not end is left behind, on a daemon thread. */
  private void awaitEnd(Actor actor) {
    long limit = System.nanoTime() + patientLooks / BLOCKED_FRACTION * LOOK_NANOS;
    while (requireNonNull(actor.thread).actor == actor && System.nanoTime() - limit < 0) {
      LockSupport.parkNanos(this, LOOK_NANOS);
      interrupted |= Thread.interrupted();
    }
  }
}
