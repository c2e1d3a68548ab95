package dev.baton.internal;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The waiters for one condition. A waiter adds itself and then tests the condition; whoever makes
 * it true does so and then wakes the list. Both steps are volatile, so one sees the other.
 */
public final class WaitList {
  private volatile boolean occupied;
  private @Nullable Set<Waiter> waiters;

  public boolean isEmpty() {
    return !occupied;
  }

  synchronized void add(Waiter waiter) {
    if (waiters == null) {
      waiters = new LinkedHashSet<>(2);
    }
    waiters.add(waiter);
    occupied = true;
  }

  void remove(Waiter waiter) {
    if (occupied) {
      synchronized (this) {
        if (waiters != null && waiters.remove(waiter) && waiters.isEmpty()) {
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
    Set<Waiter> woken = occupied ? takeAll() : null;
    if (woken != null) {
      for (Waiter waiter : woken) {
        waiter.wake(outcome);
      }
    }
  }

  private synchronized @Nullable Set<Waiter> takeAll() {
    Set<Waiter> all = waiters;
    waiters = null;
    occupied = false;
    return all;
  }
}
