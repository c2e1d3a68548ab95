package dev.baton.parallel;

/**
 * Sorts numbers by their most significant digit first. A digit is taken from the span between the
 * least and the greatest key of a range, so shared leading bits cost nothing and equal keys end the
 * recursion. Each level uses up at least five bits, which makes the worst case linear.
 */
final class RadixSort {
  private static final int INSERTION_LIMIT = 32;

  /** More buckets than this would have a pass over main memory thrash the cache and the TLB. */
  private static final int DIGIT_BITS = 11;

  private static final int CACHED_DIGIT_BITS = 13;
  private static final int SMALLEST_BLOCK = 1 << 13;
  private static final int MOST_BLOCKS = 128;

  private final SortableNumbers numbers;
  private final Object buffer;

  record Span(long least, long greatest) {
    /** Unsigned. */
    long width() {
      return greatest - least;
    }

    Span union(Span other) {
      return new Span(Math.min(least, other.least), Math.max(greatest, other.greatest));
    }
  }

  /** Which bucket a key belongs in. Differences are unsigned. */
  record Digit(long least, int shift, int buckets) {
    int of(long key) {
      return (int) ((key - least) >>> shift);
    }
  }

  RadixSort(SortableNumbers numbers) {
    this.numbers = numbers;
    this.buffer = numbers.buffer();
  }

  void sort(int from, int to) {
    if (to - from <= INSERTION_LIMIT) {
      numbers.insertionSort(from, to);
      return;
    }
    Blocks blocks =
        new Blocks(from, to, Math.max(1, Math.min(MOST_BLOCKS, (to - from) / SMALLEST_BLOCK)));
    Digit digit = chooseDigit(blocks);
    if (digit.buckets == 1) {
      return;
    }
    int[] ends = distribute(blocks, digit);
    blocks.copy(buffer, numbers.array);
    if (digit.shift > 0) {
      new Blocks(0, digit.buckets, Math.min(digit.buckets, blocks.count()))
          .run((first, end) -> sortBuckets(first == 0 ? from : ends[first - 1], ends, first, end));
    }
  }

  private Digit chooseDigit(Blocks blocks) {
    Span span = span(numbers, blocks);
    long width = span.width();
    int bits =
        blocks.count() > 1
            ? DIGIT_BITS
            : Math.min(CACHED_DIGIT_BITS, bitLength(blocks.to() - blocks.from()));
    int shift = Math.max(0, bitLength(width) - bits);
    return new Digit(span.least, shift, (int) (width >>> shift) + 1);
  }

  /** How many bits an unsigned number needs. */
  static int bitLength(long number) {
    return Long.SIZE - Long.numberOfLeadingZeros(number);
  }

  static Span span(SortableNumbers numbers, Blocks blocks) {
    Span[] spans = new Span[blocks.count()];
    Blocks.inParallel(
        spans.length,
        block -> spans[block] = numbers.span(blocks.start(block), blocks.start(block + 1)));
    Span span = spans[0];
    for (Span other : spans) {
      span = span.union(other);
    }
    return span;
  }

  /** Copies the keys to the buffer, bucket after bucket, and returns where each bucket ends. */
  private int[] distribute(Blocks blocks, Digit digit) {
    int[][] cursors = new int[blocks.count()][];
    Blocks.inParallel(
        cursors.length,
        block ->
            cursors[block] = numbers.count(blocks.start(block), blocks.start(block + 1), digit));
    int position = blocks.from();
    for (int bucket = 0; bucket < digit.buckets; bucket++) {
      for (int[] cursor : cursors) {
        int count = cursor[bucket];
        cursor[bucket] = position;
        position += count;
      }
    }
    Blocks.inParallel(
        cursors.length,
        block ->
            numbers.scatter(
                blocks.start(block), blocks.start(block + 1), digit, buffer, cursors[block]));
    return cursors[cursors.length - 1];
  }

  /** Neighbouring small buckets share one insertion sort, in which no key leaves its bucket. */
  private void sortBuckets(int from, int[] ends, int firstBucket, int endBucket) {
    int unsorted = from;
    int start = from;
    for (int bucket = firstBucket; bucket < endBucket; bucket++) {
      int end = ends[bucket];
      if (end - start > INSERTION_LIMIT) {
        numbers.insertionSort(unsorted, start);
        sort(start, end);
        unsorted = end;
      }
      start = end;
    }
    numbers.insertionSort(unsorted, start);
  }
}
