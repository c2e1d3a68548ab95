package dev.baton.testkit;

import dev.baton.spi.Engine;
import org.jspecify.annotations.Nullable;

/** What a simulation chooses among: a chore, or a timer that is due. Guarded by the simulation. */
final class Actor {
  enum Kind {
    TEST,
    TASK,
    TIMER
  }

  enum State {
    /** A timer that is not due. */
    PENDING,
    READY,
    RUNNING,
    SUSPENDED,
    /** Waits until no other is ready. */
    SETTLING,
    /** Blocked where the simulation cannot see, which has gone on without it. */
    ESCAPED,
    ENDED
  }

  final Simulation simulation;
  final Kind kind;

  /** Its place among the simulation's actors of its kind. */
  final long number;

  final Runnable body;

  State state = State.PENDING;

  /** Higher runs first. It changes only while the actor is not ready. */
  double priority;

  /** Null until it begins. */
  @Nullable ActorThread thread;

  Engine.@Nullable Wait wait;

  /** Where it last called the simulation. */
  @Nullable Site site;

  /** Whether a resumption came before its suspension. */
  boolean resumed;

  /** Its thread's interrupt flag, while it is paused. */
  volatile boolean interrupted;

  /** Set to let its thread go on, and cleared by that thread once it does. */
  volatile boolean called;

  /** Set after a fault: it throws wherever it would be paused. */
  volatile boolean unwinding;

  /** How often it has thrown for that reason. Its own thread's. */
  int unwindings;

  Actor(Simulation simulation, Kind kind, long number, Runnable body) {
    this.simulation = simulation;
    this.kind = kind;
    this.number = number;
    this.body = body;
  }

  @Override
  public String toString() {
    return switch (kind) {
      case TEST -> "the test";
      case TASK -> "task " + number;
      case TIMER -> "a timer";
    };
  }
}
