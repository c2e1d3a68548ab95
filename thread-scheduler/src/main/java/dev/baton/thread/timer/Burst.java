package dev.baton.thread.timer;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A great many entries that are due together. Popping them from a heap too large for the caches
 * would miss on most levels each time. This sorts them instead, by a quicksort that partitions only
 * as far as it must to find the next one, so the first need not wait for the whole sort.
 */
final class Burst {
  private static final int BLOCK = 64;

  /** A deadline and a sequence for each position. */
  private final long[] keys;

  /** For each position, the index of its entry. */
  private final int[] indexes;

  private final @Nullable Entry[] entries;
  private int size;
  private int sorted;
  private int next;

  @SuppressWarnings("unused") // Keeps the compiler from dropping the reads that make it.
  private long fetched;

  /** Positions, descending, that hold their final key and have only earlier ones before them. */
  private int[] pivots = new int[64];

  private int pivotCount;

  Burst(int capacity) {
    keys = new long[2 * capacity];
    indexes = new int[capacity];
    entries = new Entry[capacity];
  }

  /** Only before the first {@link #peek}. */
  void add(long deadline, long sequence, Entry entry) {
    keys[2 * size] = deadline;
    keys[2 * size + 1] = sequence;
    indexes[size] = size;
    entries[size++] = entry;
  }

  boolean isEmpty() {
    return next == size;
  }

  Entry peek() {
    if (next == sorted) {
      for (int end = Math.min(size, next + BLOCK); sorted < end; sorted++) {
        settle(sorted);
      }
      fetchBlock();
    }
    return entryAt(next);
  }

  /** Drops the entry that {@link #peek} returned. */
  void advance() {
    entries[indexes[next++]] = null;
  }

  private Entry entryAt(int position) {
    return requireNonNull(entries[indexes[position]]);
  }

  /** Reads what unlinking will touch in one tight loop, where the cache misses overlap. */
  private void fetchBlock() {
    long sum = 0;
    for (int position = next; position < sorted; position++) {
      Entry entry = entryAt(position);
      sum += entry.deadline + entry.slot;
    }
    for (int position = next; position < sorted; position++) {
      Entry newer = entryAt(position).newer;
      Entry older = entryAt(position).older;
      sum += newer == null || older == null ? 0 : newer.slot + older.slot;
    }
    fetched = sum;
  }

  /** Gives the first unsorted position its final key. */
  private void settle(int position) {
    while (pivotCount == 0 || pivots[pivotCount - 1] != position) {
      if (pivotCount == pivots.length) {
        pivots = Arrays.copyOf(pivots, 2 * pivotCount);
      }
      int pivot = partition(position, pivotCount == 0 ? size : pivots[pivotCount - 1]);
      pivots[pivotCount++] = pivot;
    }
    pivotCount--;
  }

  /** Lomuto's scheme, swapping every time so that there is no branch to mispredict. */
  private int partition(int from, int to) {
    int last = to - 1;
    swap(ThreadLocalRandom.current().nextInt(from, to), last);
    long deadline = keys[2 * last];
    long sequence = keys[2 * last + 1];
    int boundary = from;
    for (int position = from; position < last; position++) {
      int earlier =
          DeadlineHeap.before(keys[2 * position], keys[2 * position + 1], deadline, sequence);
      swap(position, boundary);
      boundary += earlier;
    }
    swap(last, boundary);
    return boundary;
  }

  private void swap(int one, int other) {
    long deadline = keys[2 * one];
    long sequence = keys[2 * one + 1];
    int index = indexes[one];
    keys[2 * one] = keys[2 * other];
    keys[2 * one + 1] = keys[2 * other + 1];
    indexes[one] = indexes[other];
    keys[2 * other] = deadline;
    keys[2 * other + 1] = sequence;
    indexes[other] = index;
  }
}
