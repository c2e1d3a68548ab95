package dev.baton.parallel;

import dev.baton.parallel.RadixSort.Digit;
import dev.baton.parallel.RadixSort.Span;

/**
 * Every loop over the elements of {@link SortableNumbers}. Each {@link CodeCopies copy} meets one
 * type of array, so the compiler drops the tests for the others.
 */
final class NumberLoops extends SortableNumbers {
  private NumberLoops(Object array, int length) {
    super(array, length);
  }

  static SortableNumbers create(Object array, int length) {
    return new NumberLoops(array, length);
  }

  private static long key(Object numbers, int index) {
    if (numbers instanceof int[] ints) {
      return ints[index];
    }
    if (numbers instanceof long[] longs) {
      return longs[index];
    }
    return flipNegative(Double.doubleToRawLongBits(((double[]) numbers)[index]));
  }

  private static void setKey(Object numbers, int index, long key) {
    if (numbers instanceof int[] ints) {
      ints[index] = (int) key;
    } else if (numbers instanceof long[] longs) {
      longs[index] = key;
    } else {
      ((double[]) numbers)[index] = Double.longBitsToDouble(flipNegative(key));
    }
  }

  /** Turns sign and magnitude into two's complement, and back. It puts -0.0 just below 0.0. */
  private static long flipNegative(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }

  @Override
  boolean precedes(Object elements, int index, int other) {
    return key(elements, index) < key(elements, other);
  }

  @Override
  int firstBreak(int from, int to, boolean descending) {
    Object numbers = array;
    int index = from;
    if (descending) {
      while (index < to && key(numbers, index) <= key(numbers, index - 1)) {
        index++;
      }
    } else {
      while (index < to && key(numbers, index) >= key(numbers, index - 1)) {
        index++;
      }
    }
    return index;
  }

  @Override
  void merge(
      Object source, int left, int leftEnd, int right, int rightEnd, Object target, int position) {
    while (left < leftEnd && right < rightEnd) {
      long least = key(source, left);
      long rightHead = key(source, right);
      if (rightHead < least) {
        least = rightHead;
        right++;
      } else {
        left++;
      }
      setKey(target, position++, least);
    }
    append(source, left, leftEnd, right, rightEnd, target, position);
  }

  @Override
  void mirror(int from, int to, int sum) {
    Object numbers = array;
    for (int index = from; index < to; index++) {
      long key = key(numbers, index);
      setKey(numbers, index, key(numbers, sum - index));
      setKey(numbers, sum - index, key);
    }
  }

  @Override
  Span span(int from, int to) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int index = from; index < to; index++) {
      long key = key(array, index);
      least = Math.min(least, key);
      greatest = Math.max(greatest, key);
    }
    return new Span(least, greatest);
  }

  @Override
  int[] count(int from, int to, Digit digit) {
    int[] counts = new int[digit.buckets()];
    for (int index = from; index < to; index++) {
      counts[digit.of(key(array, index))]++;
    }
    return counts;
  }

  @Override
  void scatter(int from, int to, Digit digit, Object target, int[] cursors) {
    for (int index = from; index < to; index++) {
      long key = key(array, index);
      setKey(target, cursors[digit.of(key)]++, key);
    }
  }

  @Override
  void insertionSort(int from, int to) {
    for (int index = from + 1; index < to; index++) {
      long key = key(array, index);
      int slot = index;
      for (; slot > from && key(array, slot - 1) > key; slot--) {
        setKey(array, slot, key(array, slot - 1));
      }
      setKey(array, slot, key);
    }
  }
}
