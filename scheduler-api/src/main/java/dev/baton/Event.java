package dev.baton;

import dev.baton.internal.StackHeadroom;
import dev.baton.waiting.Deadline;
import dev.baton.waiting.WaitList;
import dev.baton.waiting.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * A flag that tasks can wait for without holding a virtual processor. It stays set until it is
 * reset, and a wait that began before a {@code set} ends even if a {@code reset} follows at once.
 *
 * <p>Every wait throws {@link InterruptedException} if its thread is interrupted, and {@link
 * java.util.concurrent.CancellationException} if its task is cancelled, before the event is set.
 */
public final class Event {
  /** Counts the sets and resets that changed anything, so it is odd while the event is set. */
  private final AtomicLong changes = new AtomicLong();

  private final WaitList waiters = new WaitList(this);

  public Event() {}

  public void set() {
    long seen = changes.get();
    if (!isSet(seen)) {
      StackHeadroom.require();
      // Losing means that another thread set it in the meantime.
      if (changes.compareAndSet(seen, seen + 1)) {
        waiters.wakeAll();
      }
    }
  }

  public void reset() {
    long seen = changes.get();
    if (isSet(seen)) {
      changes.compareAndSet(seen, seen + 1);
    }
  }

  public boolean isSet() {
    return isSet(changes.get());
  }

  private static boolean isSet(long changes) {
    return (changes & 1) != 0;
  }

  public void await() throws InterruptedException {
    Waits.until(setFromNowOn(), List.of(waiters), Waits.FOREVER);
  }

  /** Returns false if the time ran out. */
  public boolean await(Duration timeout) throws InterruptedException {
    return Waits.until(setFromNowOn(), List.of(waiters), Waits.nanos(timeout));
  }

  /** Waits until one of the events is set, and returns the lowest index of one that was. */
  public static int awaitAny(Event... events) throws InterruptedException {
    return new Several(events).any(Waits.FOREVER).orElseThrow();
  }

  /** Returns the index, or nothing if the time ran out. */
  public static OptionalInt awaitAny(Duration timeout, Event... events)
      throws InterruptedException {
    return new Several(events).any(Waits.nanos(timeout));
  }

  /** Waits until each of the events has been set, not necessarily all at one moment. */
  public static void awaitAll(Event... events) throws InterruptedException {
    new Several(events).all(Waits.FOREVER);
  }

  /** Returns false if the time ran out. */
  public static boolean awaitAll(Duration timeout, Event... events) throws InterruptedException {
    return new Several(events).all(Waits.nanos(timeout));
  }

  private BooleanSupplier setFromNowOn() {
    long nextSet = changes.get() | 1;
    return () -> changes.get() >= nextSet;
  }

  /** One wait for several events. */
  private static final class Several {
    private final List<BooleanSupplier> conditions = new ArrayList<>();
    private final List<WaitList> lists = new ArrayList<>();

    Several(Event[] events) {
      for (Event event : events) {
        conditions.add(event.setFromNowOn());
        lists.add(event.waiters);
      }
    }

    OptionalInt any(long timeoutNanos) throws InterruptedException {
      if (conditions.isEmpty()) {
        throw new IllegalArgumentException("There are no events to wait for");
      }
      return Waits.until(() -> firstSet() >= 0, lists, timeoutNanos)
          ? OptionalInt.of(firstSet())
          : OptionalInt.empty();
    }

    /** Sleeps on one unset event at a time, so that n events cost n steps and not n squared. */
    boolean all(long timeoutNanos) throws InterruptedException {
      Deadline deadline = new Deadline(timeoutNanos);
      for (int index = 0; index < conditions.size(); index++) {
        if (!Waits.until(conditions.get(index), List.of(lists.get(index)), deadline.nanosLeft())) {
          return false;
        }
      }
      return true;
    }

    private int firstSet() {
      for (int index = 0; index < conditions.size(); index++) {
        if (conditions.get(index).getAsBoolean()) {
          return index;
        }
      }
      return -1;
    }
  }
}
