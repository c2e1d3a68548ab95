package dev.baton.thread.timer;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A four-way min-heap of entries by deadline and then sequence, for one thread at a time.
 *
 * <p>The heap proper holds only numbers, so sifting touches no entry and pays no collector barrier.
 * Each key names a slot, and the slot holds the entry. Removing an entry just empties its slot; the
 * keys of empty slots go when they reach the top, or all together once they are the majority.
 */
final class DeadlineHeap {
  private static final int WAYS = 4;
  private static final int SMALL = 16;
  private static final int SAMPLES = 32;
  private static final long[] NO_KEYS = {};
  private static final int[] NO_SLOTS = {};
  private static final Entry[] NO_ENTRIES = {};

  /** A deadline and a sequence for each position. */
  private long[] keys = NO_KEYS;

  /** The slot of each position. Those from {@code size} on are the free ones. */
  private int[] slots = NO_SLOTS;

  private @Nullable Entry[] entries = NO_ENTRIES;
  private int size;
  private int vacant;

  /** One if the first key goes before the second, otherwise zero, with no branch to mispredict. */
  static int before(long deadline, long sequence, long otherDeadline, long otherSequence) {
    return (int) ((deadline - otherDeadline + ((sequence - otherSequence) >> 63)) >>> 63);
  }

  boolean hasEntries() {
    return size > vacant;
  }

  /** Whether the first key, which may have outlived its entry, is due at a time. */
  boolean isDue(long now) {
    return size > 0 && keys[0] <= now;
  }

  /** Whether the first key, which may have outlived its entry, goes before an entry. */
  boolean precedes(Entry entry) {
    return size > 0 && before(keys[0], keys[1], entry.deadline, entry.sequence) != 0;
  }

  /** No entry is due before this. It is exact after {@link #dropVacantKeys}. */
  long firstDeadline() {
    return hasEntries() ? keys[0] : DeliQueue.NEVER;
  }

  /** Makes room, so that this many calls of {@link #add} allocate nothing. */
  void reserve(int more) {
    if (size + more > slots.length) {
      int old = slots.length;
      int capacity = Math.max(size + more, old + old / 2);
      // All three are made before any is replaced, in case memory runs out.
      long[] moreKeys = Arrays.copyOf(keys, 2 * capacity);
      int[] moreSlots = Arrays.copyOf(slots, capacity);
      entries = Arrays.copyOf(entries, capacity);
      keys = moreKeys;
      slots = moreSlots;
      for (int slot = old; slot < capacity; slot++) {
        slots[slot] = slot;
      }
    }
  }

  void add(Entry entry) {
    int position = size++;
    int slot = slots[position];
    entries[slot] = entry;
    entry.slot = slot;
    while (position > 0) {
      int parent = (position - 1) / WAYS;
      if (before(entry.deadline, entry.sequence, keys[2 * parent], keys[2 * parent + 1]) == 0) {
        break;
      }
      move(parent, position);
      position = parent;
    }
    put(position, entry.deadline, entry.sequence, slot);
  }

  /** Does nothing if the entry has gone into a burst. */
  void remove(Entry entry) {
    if (entry.slot < entries.length && entries[entry.slot] == entry) {
      entries[entry.slot] = null;
      vacant++;
    }
  }

  /** Whether a sample suggests that an eighth or more of a heap of at least this size is due. */
  boolean hasBurst(long now, int leastSize) {
    if (size < leastSize) {
      return false;
    }
    int due = 0;
    for (int sample = 1; sample <= SAMPLES; sample++) {
      due += keys[2 * (int) ((size - 1L) * sample / SAMPLES)] <= now ? 1 : 0;
    }
    return due >= SAMPLES / 8;
  }

  /** Takes out all the entries that are due. */
  Burst removeDue(long now) {
    int due = 0;
    for (int position = 0; position < size; position++) {
      due += keys[2 * position] <= now ? 1 : 0;
    }
    Burst burst = new Burst(due);
    for (int position = 0; position < size; position++) {
      Entry entry = keys[2 * position] <= now ? entries[slots[position]] : null;
      if (entry != null) {
        burst.add(keys[2 * position], keys[2 * position + 1], entry);
        entries[slots[position]] = null;
      }
    }
    compact();
    return burst;
  }

  /** Removes the first key and returns its entry, or null if that was removed before. */
  @Nullable Entry pop() {
    int slot = slots[0];
    Entry entry = entries[slot];
    entries[slot] = null;
    if (entry == null) {
      vacant--;
    }
    size--;
    sink(size, 0);
    slots[size] = slot;
    return entry;
  }

  void dropVacantKeys() {
    while (size > 0 && entries[slots[0]] == null) {
      pop();
    }
  }

  /** Keeps the memory in proportion to the entries, at a constant cost for each removal. */
  void tidy() {
    if (vacant > size - vacant) {
      compact();
    }
    if (slots.length > SMALL && slots.length / 8 > size) {
      shrink(Math.max(SMALL, 2 * size));
    }
  }

  private void compact() {
    int kept = 0;
    for (int position = 0; position < size; position++) {
      if (entries[slots[position]] != null) {
        int free = slots[kept];
        move(position, kept);
        if (position != kept) {
          slots[position] = free;
        }
        kept++;
      }
    }
    size = kept;
    vacant = 0;
    for (int parent = Math.floorDiv(size - 2, WAYS); parent >= 0; parent--) {
      sink(parent, parent);
    }
  }

  private void shrink(int capacity) {
    long[] fewerKeys = Arrays.copyOf(keys, 2 * capacity);
    int[] fewerSlots = new int[capacity];
    @Nullable Entry[] fewerEntries = new Entry[capacity];
    for (int position = 0; position < capacity; position++) {
      fewerSlots[position] = position;
      Entry entry = position < size ? entries[slots[position]] : null;
      if (entry != null) {
        fewerEntries[position] = entry;
        entry.slot = position;
      }
    }
    keys = fewerKeys;
    slots = fewerSlots;
    entries = fewerEntries;
  }

  /** Puts the key at one position into a hole, or as far below it as it belongs. */
  private void sink(int from, int hole) {
    long deadline = keys[2 * from];
    long sequence = keys[2 * from + 1];
    int slot = slots[from];
    while (hole < (size + WAYS - 2) / WAYS) {
      int least = leastChild(hole);
      if (before(deadline, sequence, keys[2 * least], keys[2 * least + 1]) != 0) {
        break;
      }
      move(least, hole);
      hole = least;
    }
    put(hole, deadline, sequence, slot);
  }

  private int leastChild(int parent) {
    int first = WAYS * parent + 1;
    int last = size - 1;
    return lesser(
        lesser(first, Math.min(first + 1, last)),
        lesser(Math.min(first + 2, last), Math.min(first + 3, last)));
  }

  private int lesser(int one, int other) {
    int otherFirst = before(keys[2 * other], keys[2 * other + 1], keys[2 * one], keys[2 * one + 1]);
    return one + ((other - one) & -otherFirst);
  }

  private void move(int from, int to) {
    put(to, keys[2 * from], keys[2 * from + 1], slots[from]);
  }

  private void put(int position, long deadline, long sequence, int slot) {
    keys[2 * position] = deadline;
    keys[2 * position + 1] = sequence;
    slots[position] = slot;
  }
}
