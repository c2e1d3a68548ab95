package dev.baton.waiting;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One sleep of one context. Whatever can end it (a signal, a timeout, an interrupt, a cancellation)
 * races on a single CAS, so the context is resumed exactly once and a late wake-up hits nothing.
 */
public class Waiter {
  /** Where a wait stands. All but the first two are final. */
  public enum Outcome {
    PREPARING,
    ASLEEP,
    SIGNALLED,
    TIMED_OUT,
    INTERRUPTED,
    CANCELLED
  }

  private static final AtomicReferenceFieldUpdater<Waiter, Outcome> STATE =
      AtomicReferenceFieldUpdater.newUpdater(Waiter.class, Outcome.class, "state");

  private volatile Outcome state = Outcome.PREPARING;
  private final ExecutionContext context;
  private final boolean interruptible;
  private boolean interrupted;

  // Set by the list that it joins.
  @Nullable Object subject;
  boolean contended;

  public Waiter(ExecutionContext context, boolean interruptible) {
    this.context = context;
    this.interruptible = interruptible;
  }

  /** Makes an interruptible waiter that joins no {@link WaitList}, and so names its own subject. */
  protected Waiter(ExecutionContext context, Object subject) {
    this(context, /* interruptible= */ true);
    this.subject = subject;
  }

  /**
   * Sleeps until the wait is decided. The thread's interrupt flag is kept.
   *
   * @param scope the group whose cancellation ends the wait, if any
   */
  public Outcome await(long timeoutNanos, @Nullable Scope scope) {
    try {
      if (scope != null) {
        scope.watch(this);
      }
      noteInterrupt();
      context.waiting = this;
      context.suspend(this, timeoutNanos);
    } finally {
      context.waiting = null;
      if (scope != null) {
        scope.unwatch(this);
      }
      if (interrupted) {
        context.thread.interrupt();
      }
    }
    return state;
  }

  /** Commits the context to sleeping until it is resumed; false if the wait is already decided. */
  public boolean commit() {
    return STATE.compareAndSet(this, Outcome.PREPARING, Outcome.ASLEEP);
  }

  /** Decides the wait unless something else has. The caller has checked the stack's headroom. */
  public void wake(Outcome outcome) {
    if (!STATE.compareAndSet(this, Outcome.PREPARING, outcome)
        && STATE.compareAndSet(this, Outcome.ASLEEP, outcome)) {
      resume();
    }
  }

  void resume() {
    context.resume();
  }

  /** Returns the action for a timer that ends this wait. */
  public Runnable timeout() {
    return () -> wake(Outcome.TIMED_OUT);
  }

  /** What the wait is for; null for a plain sleep. */
  public @Nullable Object subject() {
    return subject;
  }

  /** Whether the wait competes with others, as for a lock, and is not for news. */
  public boolean isContended() {
    return contended;
  }

  public boolean isDecided() {
    return state.compareTo(Outcome.ASLEEP) > 0;
  }

  /** Takes the sleeping thread's interrupt flag aside, since it would make every park return. */
  public void noteInterrupt() {
    if (Thread.interrupted()) {
      interrupted = true;
      if (interruptible) {
        wake(Outcome.INTERRUPTED);
      }
    }
  }
}
