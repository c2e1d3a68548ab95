package dev.baton.thread.timer;

import dev.baton.internal.StackHeadroom;
import dev.baton.thread.service.Retry;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A queue ordered by deadline, for many producers and one consumer, after the design of Android
 * 17's message queue. Producers push onto a {@link Stripe} and take no lock. The consumer sorts
 * what they pushed into its {@link Agenda}. Cancelling sets a tombstone and leaves the unlinking to
 * the consumer.
 *
 * <p>The consumer is a role, not a thread. Whoever wakes the queue from its sleep has the role, or
 * passes it on, until {@link #trySleep} succeeds. The holder goes round: {@link #collect}, {@link
 * #poll} until null, {@link #plan}, arrange to be woken at that time, {@link #trySleep}.
 *
 * <p>No wake-up is lost. A producer pushes and then reads {@code wakeAt}; the consumer writes
 * {@code wakeAt} and then reads the stacks once more. So either the plan covers the new entry, or
 * the producer signals, which wakes the consumer or makes its attempt to sleep fail.
 */
final class DeliQueue<E extends Entry> {
  static final long NEVER = Long.MAX_VALUE;

  /** How many new or cancelled entries on one stripe are worth waking the consumer for. */
  static final int PILE = 4096;

  /** This many piles of cancelled entries mean that the consumer is not getting a CPU. */
  private static final int PILES_BEHIND = 8;

  private static final long PAUSE_NANOS = 1_000_000;

  private static final int ASLEEP = 0;
  private static final int AWAKE = 1;
  private static final int SIGNALLED = 2;

  @SuppressWarnings("rawtypes") // A class literal has no type argument.
  private static final AtomicIntegerFieldUpdater<DeliQueue> CONSUMER =
      AtomicIntegerFieldUpdater.newUpdater(DeliQueue.class, "consumer");

  private final Stripe[] stripes;
  private final Agenda agenda;
  private final int pile;
  private final Runnable wake;

  private volatile int consumer = ASLEEP;

  /** The consumer need not be told of entries from this time on. */
  private volatile long wakeAt = NEVER;

  /** The deadline of the last timed entry that came before {@code wakeAt}. */
  private volatile long lastUrgent;

  /** Set once no push can land any more. */
  private volatile boolean closed;

  /**
   * @param stripeCount a power of two. Equal deadlines keep their order only within a stripe, and a
   *     thread always uses the same one
   * @param wake called with the consumer's role, to pass it on
   */
  DeliQueue(int stripeCount, int pile, Runnable wake) {
    stripes = new Stripe[stripeCount];
    for (int index = 0; index < stripeCount; index++) {
      stripes[index] = new Stripe();
    }
    this.agenda = new Agenda(stripes, /* burstSize= */ 4 * pile);
    this.pile = pile;
    this.wake = wake;
  }

  // Any thread.

  /** Adds an entry; false if the queue has quit. */
  boolean offer(E entry) {
    return offer(entry, /* timed= */ true);
  }

  /**
   * Adds an entry whose deadline is the present, and which will never need the heap. Only for a
   * queue of one stripe.
   */
  boolean offerImmediate(E entry) {
    entry.slot = Agenda.UNFILED_IMMEDIATE;
    return offer(entry, /* timed= */ false);
  }

  private boolean offer(E entry, boolean timed) {
    int height = ownStripe().push(entry);
    if (height == 0) {
      return false;
    }
    if (entry.deadline < wakeAt) {
      if (timed) {
        lastUrgent = entry.deadline;
      }
      signal();
    } else if (height >= pile && consumer == ASLEEP) {
      // One that is awake files them before it sleeps. Signals would have it filing, not polling.
      signal();
    }
    return true;
  }

  /** Cancels an accepted entry and releases its payload; false if it was taken or cancelled. */
  boolean cancel(E entry) {
    if (!entry.tryTombstone()) {
      return false;
    }
    entry.release();
    Stripe stripe = ownStripe();
    // Pairs with quit(), which sets the flag and then signals: the consumer learns of the last one.
    if (!stripe.tryPop(entry) && (stripe.pushCancelled(entry) >= pile || closed)) {
      signal();
    }
    return true;
  }

  /** Whether the caller, who has just cancelled an entry, is due to {@link #awaitReaping}. */
  boolean isFarBehind() {
    int height = ownStripe().cancelledHeight();
    return height >= PILES_BEHIND * pile && height % pile == 0;
  }

  /**
   * Waits until the consumer has taken the caller's cancelled entries, which could otherwise fill
   * the memory while it waits for a CPU. A queue that has quit cannot grow; and if the consumer is
   * itself waiting for memory, the caller may be the one to free it.
   */
  void awaitReaping() {
    int pauses = Retry.pauses();
    boolean interrupted = false;
    do {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(this, PAUSE_NANOS);
    } while (ownStripe().cancelledHeight() >= PILES_BEHIND * pile
        && !closed
        && Retry.pauses() == pauses);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Tests pending entries, newest first, until one passes. It meets every entry that is pending
   * from start to finish exactly once, and others perhaps.
   */
  boolean anyMatch(Predicate<? super E> test) {
    for (Stripe stripe : stripes) {
      for (Entry entry = stripe.top(); entry != null; entry = entry.older) {
        if (entry.isPending() && test.test(narrow(entry))) {
          return true;
        }
      }
    }
    return false;
  }

  /** How many entries were accepted and neither polled nor popped, modulo 2^32. */
  int unpolled() {
    int count = -agenda.taken(); // Read first, so that a race can only make the count too high.
    for (Stripe stripe : stripes) {
      count += stripe.offered();
    }
    return count;
  }

  /** Refuses further entries. On return, every accepted one is there for a walk to find. */
  void quit() {
    for (Stripe stripe : stripes) {
      stripe.quit();
    }
    closed = true;
  }

  /** Call after cancelling: has the consumer plan afresh, unless it will look by a time anyway. */
  void replanIfLaterThan(long time) {
    if (lastUrgent > time) {
      lastUrgent = 0;
    }
    // In this order, as the consumer announces its plan and then sleeps.
    if (consumer != ASLEEP || wakeAt > time) {
      signal();
    }
  }

  /** Makes the consumer go round again. */
  void signal() {
    int seen = consumer;
    if (seen == SIGNALLED || (seen == AWAKE && CONSUMER.compareAndSet(this, AWAKE, SIGNALLED))) {
      return;
    }
    try (StackHeadroom unused = StackHeadroom.reserve()) {
      if (claim()) {
        wake.run();
      }
    }
  }

  /** Like {@link #signal}, but if the consumer was asleep returns true: the caller now is it. */
  boolean claim() {
    return CONSUMER.getAndSet(this, SIGNALLED) == ASLEEP;
  }

  private Stripe ownStripe() {
    return stripes[(int) Thread.currentThread().getId() & (stripes.length - 1)];
  }

  // The consumer.

  /** Takes in what producers have done, and makes the entries up to a time due. */
  void collect(long now) {
    if (wakeAt != now) {
      wakeAt = now;
    }
    // Cleared before the stacks are read, as a signal comes after its push, so none is lost.
    if (consumer != AWAKE) {
      consumer = AWAKE;
    }
    agenda.collect(stripes, now);
  }

  /** Whether anything was pushed that the consumer has not filed. */
  boolean hasNew() {
    return agenda.hasNew(stripes);
  }

  /** Takes the next due entry, if there is one. */
  @Nullable E poll() {
    if (consumer == SIGNALLED) {
      collect(agenda.horizon());
    }
    Entry entry = agenda.poll();
    return entry == null ? null : narrow(entry);
  }

  /** Returns when to wake, and from now on has producers of earlier entries signal. */
  long plan() {
    while (true) {
      long announced = wakeUpTime();
      wakeAt = announced;
      agenda.fileNew(stripes);
      long time = wakeUpTime();
      if (time < announced) {
        wakeAt = time;
      }
      if (time <= announced) {
        return time;
      }
    }
  }

  /**
   * The last urgent entry counts even if it is gone. Otherwise a run of timeouts, each cancelled
   * before the next is set, would wake the consumer for every one; this way it wakes once.
   */
  private long wakeUpTime() {
    long urgent = lastUrgent;
    return urgent > agenda.horizon() ? Math.min(urgent, agenda.plan()) : agenda.plan();
  }

  /** Whether nothing that the consumer has collected is left. */
  boolean isEmpty() {
    return agenda.isEmpty();
  }

  /** Gives up the role, unless there has been a signal since the last collection. */
  boolean trySleep() {
    return CONSUMER.compareAndSet(this, AWAKE, ASLEEP);
  }

  /** Whether the queue has quit and is empty, for good. */
  boolean isDrained() {
    if (!closed) {
      return false;
    }
    agenda.fileNew(stripes);
    return agenda.isEmpty();
  }

  @SuppressWarnings("unchecked") // All entries but markers came through offer().
  private E narrow(Entry entry) {
    return (E) entry;
  }
}
