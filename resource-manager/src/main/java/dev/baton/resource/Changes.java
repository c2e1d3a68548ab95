package dev.baton.resource;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The accounts whose schedulers have asked for something since a rebalancing last saw them. Any
 * thread adds, and the one that rebalances takes. Neither allocates, so a full heap loses nothing.
 */
final class Changes {
  /** An account's place in the list. */
  static final class Entry {
    private final Account account;
    private final AtomicBoolean listed = new AtomicBoolean();
    private @Nullable Entry next;

    Entry(Account account) {
      this.account = account;
    }
  }

  private final AtomicReference<@Nullable Entry> newest = new AtomicReference<>();

  /** What has been collected and not yet taken, oldest first. */
  private @Nullable Entry collected;

  /** Call after making the change. */
  void add(Entry entry) {
    if (entry.listed.compareAndSet(false, true)) {
      do {
        entry.next = newest.get();
      } while (!newest.compareAndSet(entry.next, entry));
    }
  }

  /** Makes all that has been added so far ready to be taken, after what already is. */
  void collect() {
    Entry oldest = null;
    for (Entry entry = newest.getAndSet(null); entry != null; ) {
      Entry older = entry.next;
      entry.next = oldest;
      oldest = entry;
      entry = older;
    }
    Entry last = collected;
    if (last == null) {
      collected = oldest;
      return;
    }
    while (last.next != null) {
      last = last.next;
    }
    last.next = oldest;
  }

  @Nullable Account peek() {
    return collected == null ? null : collected.account;
  }

  /** Removes what {@link #peek} returned. The caller reads the scheduler's wishes afterwards. */
  void remove() {
    Entry entry = collected;
    if (entry != null) {
      collected = entry.next;
      entry.next = null;
      // Pairs with add(): a change that still found it listed is seen by the caller's reads.
      entry.listed.set(false);
    }
  }
}
