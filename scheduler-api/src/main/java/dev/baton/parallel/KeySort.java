package dev.baton.parallel;

import static dev.baton.parallel.RadixSort.bitLength;

import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort by long keys. It sorts <em>entries</em>: longs that hold a key above an element's
 * index. Bits of the keys that do not fit are left to a second round, among entries that tied.
 */
final class KeySort {
  private final long[] keys;
  private final long[] entries;
  private final SortableNumbers sortable;
  private final int indexBits;

  private KeySort(long[] keys) {
    this.keys = keys;
    this.entries = new long[keys.length];
    this.sortable = SortableNumbers.of(entries, entries.length);
    this.indexBits = bitLength(keys.length);
  }

  static <T extends @Nullable Object> void sort(T[] array, ToLongFunction<? super T> key) {
    long[] keys = new long[array.length];
    Loop.run(
        keys.length,
        key,
        (loops, chunk) -> {
          for (int index = chunk.first, end = chunk.limit; index < end; index++) {
            keys[index] = key.applyAsLong(array[index]);
          }
        });
    KeySort sort = new KeySort(keys);
    sort.sortEntries();
    T[] sorted = array.clone();
    Blocks blocks = Blocks.of(0, array.length);
    blocks.run(
        (from, to) -> {
          for (int rank = from; rank < to; rank++) {
            sorted[rank] = array[sort.indexAt(rank)];
          }
        });
    blocks.copy(sorted, array);
  }

  private int indexAt(int rank) {
    return (int) (entries[rank] & ((1L << indexBits) - 1));
  }

  private void sortEntries() {
    RadixSort.Span span =
        RadixSort.span(SortableNumbers.of(keys, keys.length), Blocks.of(0, keys.length));
    long least = span.least();
    int leftOver = Math.max(0, bitLength(span.width()) + indexBits - (Long.SIZE - 1));
    Blocks.of(0, keys.length)
        .run(
            (from, to) -> {
              for (int index = from; index < to; index++) {
                keys[index] -= least;
                entries[index] = keys[index] >>> leftOver << indexBits | index;
              }
            });
    MergeSort.sort(sortable, 1);
    if (leftOver > 0) {
      breakTies((1L << leftOver) - 1);
    }
  }

  private void breakTies(long leftOverMask) {
    // Blocks are first moved to where no tie straddles them, since sorting a tie rewrites it.
    Blocks blocks = Blocks.of(0, entries.length);
    int[] starts = new int[blocks.count() + 1];
    for (int block = 1; block < starts.length; block++) {
      int start = blocks.start(block);
      starts[block] =
          start <= starts[block - 1] ? starts[block - 1] : tieEnd(start - 1, keys.length);
    }
    RadixSort radix = new RadixSort(sortable);
    Blocks.inParallel(
        blocks.count(),
        block -> {
          for (int from = starts[block]; from < starts[block + 1]; ) {
            int to = tieEnd(from, starts[block + 1]);
            if (to - from > 1) {
              for (int rank = from; rank < to; rank++) {
                int index = indexAt(rank);
                entries[rank] = (keys[index] & leftOverMask) << indexBits | index;
              }
              radix.sort(from, to);
            }
            from = to;
          }
        });
  }

  private int tieEnd(int rank, int limit) {
    int end = rank + 1;
    while (end < limit && (entries[end] ^ entries[rank]) >>> indexBits == 0) {
      end++;
    }
    return end;
  }
}
