package dev.baton.thread.timer;

import dev.baton.internal.Padded;
import dev.baton.internal.Spin;
import dev.baton.internal.StackHeadroom;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What producers write: a Treiber stack of entries, and a free list. The top entry also tells how
 * many came before it, and whether the stripe has quit, so a push is a single CAS.
 */
final class Stripe extends Padded {
  private static final AtomicReferenceFieldUpdater<Stripe, Entry> TOP =
      AtomicReferenceFieldUpdater.newUpdater(Stripe.class, Entry.class, "top");
  private static final AtomicReferenceFieldUpdater<Stripe, Entry> CANCELLED =
      AtomicReferenceFieldUpdater.newUpdater(Stripe.class, Entry.class, "cancelled");

  private volatile Entry top = new Entry.Marker(/* last= */ false);
  private volatile @Nullable Entry cancelled;

  /** Pushes an entry and returns its height, or zero if the stripe has quit. */
  int push(Entry entry) {
    StackHeadroom.require(); // An entry that is accepted may need a signal.
    for (int losses = 0; ; losses++) {
      Entry below = top;
      if (isLast(below)) {
        return 0;
      }
      int height = (below.height & Integer.MAX_VALUE) + 1;
      entry.older = below;
      entry.height = height;
      entry.sequence = below.sequence + 1;
      if (TOP.compareAndSet(this, below, entry)) {
        return height;
      }
      Spin.backOff(losses + 1);
    }
  }

  private static boolean isLast(Entry entry) {
    return entry instanceof Entry.Marker marker && marker.last;
  }

  /** Takes an entry off again if it is still on top, where the consumer has never seen it. */
  boolean tryPop(Entry entry) {
    boolean popped = top == entry && TOP.compareAndSet(this, entry, entry.older);
    if (popped) {
      entry.height = 0;
    }
    return popped;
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
    return pushMarker(/* last= */ false);
  }

  /** Refuses further pushes. One that is under way has either landed, or fails its CAS. */
  void quit() {
    if (!isLast(top)) {
      pushMarker(/* last= */ true);
    }
  }

  private Entry pushMarker(boolean last) {
    Entry.Marker marker = new Entry.Marker(last);
    Entry below;
    do {
      below = top;
      marker.older = below;
      marker.sequence = below.sequence;
      marker.last |= isLast(below);
    } while (!TOP.compareAndSet(this, below, marker));
    return marker;
  }

  /** How many entries were ever accepted and not popped, modulo 2^32. */
  int offered() {
    return (int) top.sequence;
  }
}
