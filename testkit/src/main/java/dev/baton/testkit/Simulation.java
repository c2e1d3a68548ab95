package dev.baton.testkit;

import static java.util.Objects.requireNonNull;

import dev.baton.spi.Engine;
import dev.baton.spi.Timers;
import dev.baton.testkit.Actor.Kind;
import dev.baton.testkit.Actor.State;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets one actor run at a time. The one that stops chooses the next, and calls its thread; a {@link
 * Supervisor} steps in only when that goes wrong. This object's monitor guards all the state, and
 * no task's code runs under it.
 */
final class Simulation {
  static final long DEFAULT_STEP_LIMIT = 1_000_000;

  /** An actor that has thrown this often to unwind is catching the error, and is left asleep. */
  private static final int MOST_UNWINDINGS = 100_000;

  /** Why a schedule has failed. */
  record Fault(String summary, @Nullable Throwable cause, boolean listsActors) {}

  final VirtualClock clock = new VirtualClock();
  final Trace trace = new Trace();

  /** The actors that have begun and not ended. */
  final Set<Actor> begun = new LinkedHashSet<>();

  long stepLimit = DEFAULT_STEP_LIMIT;
  @Nullable Actor running;

  /** Also read without the monitor. */
  volatile @Nullable Fault fault;

  /** What first took the order of events out of the seed's hands. Also read without the monitor. */
  volatile @Nullable String uncontrolled;

  /** Null between two runs, when nothing moves. */
  @Nullable Supervisor supervisor;

  /** How many actors have escaped and not come back. */
  int escapees;

  private final Strategy strategy;
  private final IdentityHashMap<Runnable, Actor> queued = new IdentityHashMap<>();
  private final Deque<Actor> settling = new ArrayDeque<>();

  /** Its own, so that which actors share a thread depends on the seed alone. */
  private final Deque<ActorThread> spareThreads = new ArrayDeque<>();

  private @Nullable Actor test;
  private boolean nextIsTest;
  private boolean outsidersCall;
  private long tasks;
  private long timers;

  Simulation(long seed) {
    strategy = new Strategy(seed);
  }

  /** The calling thread's actor, if it has one here. */
  @Nullable Actor caller() {
    Actor actor = ActorThread.currentActor();
    return actor != null && actor.simulation == this ? actor : null;
  }

  // What an engine is asked.

  void execute(Runnable chore) {
    Actor task;
    synchronized (this) {
      task =
          nextIsTest
              ? new Actor(this, Kind.TEST, 0, chore)
              : new Actor(this, Kind.TASK, ++tasks, chore);
      test = nextIsTest ? task : test;
      nextIsTest = false;
      queued.put(chore, task);
      strategy.drawPriority(task);
      makeReady(task);
    }
    offerSwitch("queues", task);
  }

  /** Makes the next chore the test. A run lasts until that has ended. */
  synchronized void expectTest(boolean expected) {
    nextIsTest = expected;
  }

  synchronized void withdraw(Runnable chore) {
    Actor task = queued.remove(chore);
    Actor self = caller();
    if (task != null) {
      strategy.remove(task);
      if (self != null) {
        step(self, "takes over", task, null);
      }
    }
  }

  synchronized Timers.Timer startTimer(long delayNanos, Runnable action) {
    Actor timer = new Actor(this, Kind.TIMER, ++timers, action);
    strategy.drawPriority(timer);
    VirtualClock.Alarm alarm = delayNanos > 0 ? clock.set(delayNanos, timer) : null;
    if (alarm == null) {
      makeReady(timer);
    }
    noteIfOutsider();
    return () -> stopTimer(timer, alarm);
  }

  private synchronized void stopTimer(Actor timer, VirtualClock.@Nullable Alarm alarm) {
    if (timer.state == State.PENDING) {
      clock.clear(requireNonNull(alarm));
    } else if (timer.thread == null) {
      strategy.remove(timer);
    }
  }

  void suspend(Engine.Wait wait) {
    Actor self = requireNonNull(caller());
    Site site = new Site();
    synchronized (this) {
      step(self, "waits for", wait, site);
      self.wait = wait;
      leave(
          self,
          self.resumed || Thread.currentThread().isInterrupted() ? State.READY : State.SUSPENDED);
      self.resumed = false;
    }
    awaitCall(self);
  }

  void resume(Thread context) {
    Actor sleeper = ((ActorThread) context).actor;
    if (sleeper != null && sleeper.simulation == this && sleeper != caller()) {
      wake(sleeper);
      offerSwitch("wakes", sleeper);
    }
  }

  private synchronized void wake(Actor sleeper) {
    if (sleeper.state == State.SUSPENDED) {
      makeReady(sleeper);
    } else if (sleeper.state != State.READY) {
      sleeper.resumed = true;
    }
  }

  /**
   * Interrupts an actor, or keeps the interrupt for one that is not running. Both happen under the
   * monitor, as does suspend()'s test of the flag, so the actor cannot fall asleep in between.
   */
  synchronized void interrupt(Actor actor) {
    boolean paused = actor.called || (actor.state != State.RUNNING && actor.state != State.ESCAPED);
    if (paused) {
      actor.interrupted = true;
      if (actor.state == State.SUSPENDED) {
        makeReady(actor);
      }
    } else {
      requireNonNull(actor.thread).interruptNow();
    }
    noteIfOutsider();
  }

  void yieldNow() {
    Actor self = requireNonNull(caller());
    Site site = new Site();
    synchronized (this) {
      step(self, "yields", null, site);
      if (!mustStop(self) && !strategy.prefersOtherTo(self, /* yields= */ true)) {
        return;
      }
      leave(self, State.READY);
    }
    awaitCall(self);
  }

  /**
   * Takes a step at which the caller could go on. It is not paused inside a {@code synchronized}
   * block, where it could block another actor out of the simulation's sight.
   */
  void offerSwitch(String verb, @Nullable Actor other) {
    Actor self = caller();
    if (self == null) {
      noteIfOutsider();
      return;
    }
    if (self.unwinding && other != null) {
      return; // Clean-up code may queue and wake, to no effect.
    }
    boolean failed = fault != null;
    Site site = self.kind == Kind.TIMER ? null : new Site(); // A timer is never paused.
    synchronized (this) {
      step(self, verb, other, site);
      if (site == null || !(mustStop(self) || strategy.prefersOtherTo(self, /* yields= */ false))) {
        return;
      }
    }
    if (!self.unwinding && Monitors.isAnyHeldAt(site)) {
      if (failed) {
        throw unwinding(self); // It might never come to a better place.
      }
      return;
    }
    synchronized (this) {
      leave(self, State.READY);
    }
    awaitCall(self);
  }

  /** Pauses the caller until the clock has moved on by so much, and nothing else is ready. */
  void advance(long nanos) {
    Actor self = requireNonNull(caller());
    Site site = new Site();
    synchronized (this) {
      step(self, "moves the clock", null, site);
      startTimer(nanos, () -> settle(self));
      leave(self, State.SETTLING);
    }
    awaitCall(self);
  }

  private synchronized void settle(Actor actor) {
    settling.add(actor);
  }

  void noteThrow(Throwable failure) {
    Actor self = caller();
    if (self != null) {
      String what = failure.getClass().getName() + Site.describe(failure.getStackTrace());
      synchronized (this) {
        step(self, "throws", what, null);
      }
    }
  }

  // Passing the turn on.

  private void step(Actor actor, String verb, @Nullable Object object, @Nullable Site site) {
    if (fault != null) {
      return;
    }
    actor.site = site;
    trace.add(clock.nanos(), actor, verb, object, site);
    if (trace.count() >= stepLimit) {
      fail(new Fault("The schedule did not end within " + stepLimit + " steps", null, true));
    }
  }

  /**
   * Only the first fault counts. Nothing more is chosen, so the run ends when its actor next stops.
   */
  synchronized void fail(Fault first) {
    if (fault == null) {
      fault = first;
    }
  }

  private boolean mustStop(Actor self) {
    return fault != null || self.state == State.ESCAPED;
  }

  private void makeReady(Actor actor) {
    actor.state = State.READY;
    strategy.add(actor);
  }

  /** Puts the caller into a state, and has the next actor run. It may be the caller again. */
  private void leave(Actor self, State next) {
    if (self.state == State.ESCAPED) {
      escapees--;
    } else if (running == self) {
      running = null;
    }
    if (Thread.interrupted()) {
      self.interrupted = true;
    }
    if (next == State.READY) {
      makeReady(self);
    } else {
      self.state = next;
    }
    dispatch();
  }

  /**
   * Unless an actor is running: starts the next, if need be at a later time, or else ends the run.
   */
  void dispatch() {
    Supervisor watching = supervisor;
    if (running != null || watching == null) {
      return;
    }
    while (fault == null) {
      Actor next = strategy.poll();
      next = next != null ? next : settling.poll();
      if (next != null) {
        call(next, watching);
        return;
      } else if (isTestOver()) {
        break;
      } else if (escapees > 0) {
        return; // One may be about to come back, so the supervisor decides when time moves.
      } else if (!jump()) {
        if (outsidersCall) {
          return; // One may yet end a wait.
        }
        fail(new Fault("Deadlock: everything waits, and no timer is left", null, true));
      }
    }
    watching.wake();
  }

  boolean isTestOver() {
    return test == null || test.state == State.ENDED;
  }

  boolean jump() {
    return clock.jump(this::makeReady);
  }

  private void call(Actor actor, Supervisor watching) {
    if (actor.thread == null) {
      try {
        actor.thread =
            spareThreads.isEmpty() ? ActorThread.borrow(watching.classLoader) : spareThreads.pop();
      } catch (OutOfMemoryError refusal) {
        fail(
            new Fault(
                "No thread could be had for " + actor + " beside " + begun.size() + " others",
                refusal,
                false));
        watching.wake();
        return;
      }
      queued.remove(actor.body);
      begun.add(actor);
      step(actor, actor.kind == Kind.TIMER ? "is due" : "begins", null, null);
    }
    ActorThread thread = actor.thread;
    actor.state = State.RUNNING;
    running = actor;
    actor.called = true;
    thread.actor = actor;
    if (thread != Thread.currentThread()) {
      LockSupport.unpark(thread);
    }
  }

  private void awaitCall(Actor self) {
    boolean interrupted = false;
    while (!self.called && !self.unwinding) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (takeCall(self) || interrupted) {
      Thread.currentThread().interrupt();
    }
    if (self.unwinding) {
      throw unwinding(self);
    }
  }

  /** Returns whether the actor was interrupted while it was paused. */
  private synchronized boolean takeCall(Actor self) {
    boolean interrupted = self.interrupted;
    self.interrupted = false;
    self.called = false;
    self.wait = null;
    return interrupted;
  }

  /** Called on an actor's thread: its whole life. */
  void run(Actor self) {
    ActorThread thread = (ActorThread) Thread.currentThread();
    takeCall(self);
    try {
      self.body.run();
    } catch (Throwable failure) {
      fail(new Fault(self + " threw an exception that nobody saw", failure, false));
    }
    synchronized (this) {
      if (self.kind != Kind.TIMER) {
        step(self, "ends", null, null);
      }
      begun.remove(self);
      thread.actor = null;
      if (supervisor == null) {
        thread.giveBack();
      } else {
        spareThreads.push(thread);
      }
      leave(self, State.ENDED);
    }
  }

  private synchronized void noteIfOutsider() {
    Supervisor watching = supervisor;
    if (watching != null && caller() == null && !watching.isCaller()) {
      outsidersCall = true;
      loseControl(
          "thread "
              + Thread.currentThread().getName()
              + ", which is not the scheduler's, called it"
              + new Site().describe());
      dispatch();
    }
  }

  private void loseControl(String cause) {
    if (uncontrolled == null && fault == null) {
      uncontrolled = cause;
    }
  }

  private Error unwinding(Actor self) {
    while (self.unwindings >= MOST_UNWINDINGS) {
      Thread.interrupted();
      LockSupport.park(this);
    }
    self.unwindings++;
    return new Unwinding();
  }

  // What the supervisor does. It holds the monitor.

  /** Goes on without the running actor, which comes back at its next step. */
  void letEscape(String cause) {
    requireNonNull(running).state = State.ESCAPED;
    running = null;
    escapees++;
    loseControl(cause);
    dispatch();
  }

  void endRun() {
    supervisor = null;
    while (!spareThreads.isEmpty()) {
      spareThreads.removeLast().giveBack();
    }
  }

  /** Frees the thread of an actor whose schedule has failed. */
  @SuppressWarnings("serial")
  private static final class Unwinding extends Error {
    Unwinding() {
      super("The test has failed, so its tasks are being stopped", null, false, false);
    }
  }
}
