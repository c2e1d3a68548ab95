package dev.baton.waiting;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The waiters for one condition. A waiter adds itself and then tests the condition; whoever makes
 * it true does so and then wakes the list. Both steps are volatile, so one sees the other.
 */
public final class WaitList {
  private final @Nullable Object subject;
  private final boolean contended;
  private volatile boolean occupied;

  // Guarded by this. Most lists never have a second waiter, and so never have others.
  private @Nullable Waiter oldest;
  private @Nullable Others others;

  /**
   * Makes an empty list.
   *
   * @param subject what a dump says that the waiters wait for; null if not worth saying
   */
  public WaitList(@Nullable Object subject) {
    this(subject, /* contended= */ false);
  }

  private WaitList(@Nullable Object subject, boolean contended) {
    this.subject = subject;
    this.contended = contended;
  }

  /** Makes a list for those who compete for something, as for a lock: more of them gain nothing. */
  public static WaitList ofContenders(Object subject) {
    return new WaitList(subject, /* contended= */ true);
  }

  public boolean isEmpty() {
    return !occupied;
  }

  public synchronized void add(Waiter waiter) {
    if (subject != null) {
      waiter.subject = subject;
      waiter.contended = contended;
    }
    if (!occupied) {
      oldest = waiter;
      occupied = true;
      return;
    }
    if (others == null) {
      others = new Others();
    }
    others.waiters.put(waiter, waiter);
  }

  public void remove(Waiter waiter) {
    if (occupied) {
      synchronized (this) {
        if (oldest == waiter) {
          oldest = null;
        } else if (others != null) {
          others.waiters.remove(waiter);
        }
        if (oldest == null && (others == null || others.waiters.isEmpty())) {
          others = null;
          occupied = false;
        }
      }
    }
  }

  /** Wakes the oldest waiter. If that then has no use for the wake-up, it must pass it on. */
  public void wakeOldest() {
    Waiter first;
    synchronized (this) {
      first = oldest != null || others == null ? oldest : others.waiters.keySet().iterator().next();
      if (first == null) {
        return;
      }
      remove(first);
    }
    first.wake(Waiter.Outcome.SIGNALLED);
  }

  /** Wakes the waiters in order of arrival. The caller has checked the stack's headroom. */
  public void wakeAll() {
    wakeAll(Waiter.Outcome.SIGNALLED);
  }

  public void wakeAll(Waiter.Outcome outcome) {
    if (!occupied) {
      return;
    }
    Waiter first;
    Others rest;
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
      rest.wakeAll(outcome);
    }
  }

  /** A map, because that can be walked with no iterator, for which there may be no memory. */
  private static final class Others implements BiConsumer<Waiter, Waiter> {
    final Map<Waiter, Waiter> waiters = new LinkedHashMap<>();
    private Waiter.Outcome outcome = Waiter.Outcome.SIGNALLED;

    void wakeAll(Waiter.Outcome outcome) {
      this.outcome = outcome;
      waiters.forEach(this);
    }

    @Override
    public void accept(Waiter waiter, Waiter same) {
      waiter.wake(outcome);
    }
  }
}
