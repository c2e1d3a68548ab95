package dev.baton.parallel;

/**
 * An array of ints, longs or doubles other than NaN, each seen as a long <em>key</em> of the same
 * order. The compiler moves the tests of the array's type out of loops, so one sort serves all.
 */
final class SortableNumbers extends Sortable {
  SortableNumbers(Object array, int length) {
    super(array, length);
  }

  static long key(Object numbers, int index) {
    if (numbers instanceof int[] ints) {
      return ints[index];
    }
    if (numbers instanceof long[] longs) {
      return longs[index];
    }
    return flipNegative(Double.doubleToRawLongBits(((double[]) numbers)[index]));
  }

  static void setKey(Object numbers, int index, long key) {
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
  void swap(int index, int other) {
    long key = key(array, index);
    setKey(array, index, key(array, other));
    setKey(array, other, key);
  }

  @Override
  boolean hasDistinctEquals() {
    return false;
  }

  @Override
  int leafSize(int processors) {
    return Integer.MAX_VALUE; // The radix sort is parallel itself.
  }

  @Override
  void sortLeaf(int from, int to, Object target) {
    new RadixSort(array, buffer()).sort(from, to);
    if (target != array) {
      Blocks.of(from, to).copy(array, target);
    }
  }
}
