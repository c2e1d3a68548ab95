package dev.baton.internal;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The waiters for one condition. A waiter adds itself and then tests the condition; whoever makes
 * it true does so and then wakes the list. Both steps are volatile, so one sees the other.
 */
public final class WaitList {
  private final @Nullable Object subject;
  private volatile boolean occupied;

  // Guarded by this. Most lists never have a second waiter, and so never make the set.
  private @Nullable Waiter oldest;
  private @Nullable Set<Waiter> others;

  /**
   * Makes an empty list.
   *
   * @param subject what a dump says that the waiters wait for; null if not worth saying
   */
  public WaitList(@Nullable Object subject) {
    this.subject = subject;
  }

  public boolean isEmpty() {
    return !occupied;
  }

  synchronized void add(Waiter waiter) {
    if (subject != null) {
      waiter.subject = subject;
    }
    if (!occupied) {
      oldest = waiter;
      occupied = true;
      return;
    }
    if (others == null) {
      others = new LinkedHashSet<>();
    }
    others.add(waiter);
  }

  void remove(Waiter waiter) {
    if (occupied) {
      synchronized (this) {
        if (oldest == waiter) {
          oldest = null;
        } else if (others != null) {
          others.remove(waiter);
        }
        if (oldest == null && (others == null || others.isEmpty())) {
          others = null;
          occupied = false;
        }
      }
    }
  }

  /** Wakes the waiters in order of arrival. The caller has checked the stack's headroom. */
  public void wakeAll() {
    wakeAll(Waiter.Outcome.SIGNALLED);
  }

  void wakeAll(Waiter.Outcome outcome) {
    if (!occupied) {
      return;
    }
    Waiter first;
    Set<Waiter> rest;
    synchronized (this) {
      first = oldest;
      rest = others;
      oldest = null;
      others = null;
      occupied = false;
    }
    if (first != null) {
      first.wake(outcome);
    }
    if (rest != null) {
      for (Waiter waiter : rest) {
        waiter.wake(outcome);
      }
    }
  }
}
