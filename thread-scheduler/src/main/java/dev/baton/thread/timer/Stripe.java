package dev.baton.thread.timer;

import dev.baton.internal.Padded;
import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** What producers write: a Treiber stack of entries, a free list, and the count of producers. */
final class Stripe extends Padded {
  private static final long QUIT = 1L << 31;
  private static final long ONE_OFFER = 1L << 32;

  private static final AtomicLongFieldUpdater<Stripe> GATE =
      AtomicLongFieldUpdater.newUpdater(Stripe.class, "gate");
  private static final AtomicReferenceFieldUpdater<Stripe, Entry> TOP =
      AtomicReferenceFieldUpdater.newUpdater(Stripe.class, Entry.class, "top");
  private static final AtomicReferenceFieldUpdater<Stripe, Entry> CANCELLED =
      AtomicReferenceFieldUpdater.newUpdater(Stripe.class, Entry.class, "cancelled");

  /** From the low end: the active producers, the quit bit, and the accepted entries, wrapping. */
  private volatile long gate;

  private volatile Entry top = new Entry.Marker();
  private volatile @Nullable Entry cancelled;

  /** Pushes an entry and returns its height, or zero if the stripe has quit. */
  int push(Entry entry) {
    StackHeadroom.require(); // A producer that could not leave the gate would hang quit().
    if ((GATE.getAndAdd(this, ONE_OFFER + 1) & QUIT) != 0) {
      GATE.getAndAdd(this, -ONE_OFFER - 1);
      return 0;
    }
    try {
      for (int losses = 0; ; losses++) {
        Entry below = top;
        int height = (below.height & Integer.MAX_VALUE) + 1;
        entry.older = below;
        entry.height = height;
        if (TOP.compareAndSet(this, below, entry)) {
          return height;
        }
        Spin.backOff(losses + 1);
      }
    } finally {
      GATE.getAndAdd(this, -1);
    }
  }

  /** Takes an entry off again if it is still on top, where the consumer has never seen it. */
  boolean tryPop(Entry entry) {
    return top == entry && TOP.compareAndSet(this, entry, entry.older);
  }

  /** Puts a cancelled entry on the free list and returns its height there. */
  int pushCancelled(Entry entry) {
    while (true) {
      Entry below = cancelled;
      int height = below == null ? 1 : below.height + 1;
      entry.nextCancelled = below;
      entry.height = height;
      if (CANCELLED.compareAndSet(this, below, entry)) {
        return height;
      }
    }
  }

  int cancelledHeight() {
    Entry latest = cancelled;
    return latest == null ? 0 : latest.height;
  }

  @Nullable Entry takeCancelled() {
    return cancelled == null ? null : CANCELLED.getAndSet(this, null);
  }

  Entry top() {
    return top;
  }

  /** Pushes a marker over the entries so far. Only the consumer may, even after quitting. */
  Entry mark() {
    Entry marker = new Entry.Marker();
    do {
      marker.older = top;
    } while (!TOP.compareAndSet(this, marker.older, marker));
    return marker;
  }

  /** How many entries were ever accepted or are being pushed now, modulo 2^32. */
  int offered() {
    return (int) (gate >>> 32);
  }

  /** Refuses further pushes, and waits the few instructions for those under way to land. */
  void quit() {
    for (long seen = gate; (seen & QUIT) == 0; seen = gate) {
      GATE.compareAndSet(this, seen, seen | QUIT);
    }
    while ((gate & (QUIT - 1)) != 0) {
      Spin.yieldToSystem();
    }
  }
}
