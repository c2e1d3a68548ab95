package dev.baton.soak;

import static dev.baton.soak.Verdict.require;

import dev.baton.Action;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The record of one task: it has to run once, or be reported as not run. */
final class Ticket {
  private enum State {
    ISSUED,
    RUNNING,
    FINISHED,
    DROPPED
  }

  /** Whether the task that issues a ticket may run the ticket's task while it waits. */
  enum Nesting {
    ALLOWED,
    /** Only if no other thread can be had, as for a future. */
    LAST_RESORT,
    NEVER
  }

  private static final ThreadLocal<@Nullable Ticket> RUNNING_HERE = new ThreadLocal<>();

  final Play play;
  final Venue venue;
  private final String kind;

  private final Nesting nesting;
  private final @Nullable Ticket parent;

  private final @Nullable Object baggage = Baggage.current();
  private final AtomicReference<State> state = new AtomicReference<>(State.ISSUED);
  private volatile boolean excused;

  /** Issues a ticket on the thread that submits or forks the task. */
  Ticket(Play play, Venue venue, String kind, Nesting nesting) {
    this.play = play;
    this.venue = venue;
    this.kind = kind;
    this.nesting = nesting;
    this.parent = nesting == Nesting.NEVER ? null : RUNNING_HERE.get();
  }

  <T> T call(Callable<T> body) throws Exception {
    leaveIssued(State.RUNNING);
    Ticket below = RUNNING_HERE.get();
    if (below != null && !mayRunWithin(below)) {
      throw Verdict.breach("A wait in " + below + " ran " + this, null);
    }
    require(
        !venue.propagates() || Baggage.current() == baggage,
        "A task ran without its submitter's state");
    RUNNING_HERE.set(this);
    try {
      return body.call();
    } finally {
      RUNNING_HERE.set(below);
      state.set(State.FINISHED);
      Watchdog.noteProgress();
    }
  }

  void run(Action body) throws Exception {
    call(
        () -> {
          body.run();
          return this;
        });
  }

  /** The runtime has said that this very task will never run. */
  void drop() {
    leaveIssued(State.DROPPED);
  }

  /** The runtime has reported a cancellation, which the task may have outrun. */
  void excuse() {
    excused = true;
  }

  private void leaveIssued(State next) {
    if (!state.compareAndSet(State.ISSUED, next)) {
      throw Verdict.breach("Accounted for twice: " + this + " is now also " + next, null);
    }
  }

  private boolean mayRunWithin(Ticket waiter) {
    return parent != null
        && (nesting == Nesting.ALLOWED || play.mayLackThreads())
        && (parent == waiter || parent.mayRunWithin(waiter));
  }

  boolean isRunning() {
    return state.get() == State.RUNNING;
  }

  boolean hasFinished() {
    return state.get() == State.FINISHED;
  }

  boolean isSettled() {
    State now = state.get();
    return now == State.ISSUED ? excused : now != State.RUNNING;
  }

  @Override
  public String toString() {
    return kind + " (" + state + ") of " + play;
  }
}
