package dev.baton.parallel;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * An array that is being sorted, and a buffer of the same type and length. There are only two
 * subclasses, so the compiler inlines their methods into the loops that call them.
 *
 * <p>Every step of a sort keeps one rule: when it returns or throws, its range of the array holds
 * the elements that it held before, in some order.
 */
abstract sealed class Sortable permits SortableNumbers, SortableObjects {
  final Object array;
  final int length;

  private @Nullable Object buffer;

  Sortable(Object array, int length) {
    this.array = array;
    this.length = length;
  }

  /** Made on first use, since input that is already in order needs none. */
  final synchronized Object buffer() {
    if (buffer == null) {
      buffer = Array.newInstance(array.getClass().getComponentType(), length);
    }
    return buffer;
  }

  /** Whether the element at one index is strictly less than that at another. */
  abstract boolean precedes(Object elements, int index, int other);

  /** Merges two sorted ranges, neither empty. Of equal elements, those of the left come first. */
  abstract void merge(
      Object source, int left, int leftEnd, int right, int rightEnd, Object target, int position);

  /** Copies one range and then another. */
  static void append(
      Object source, int left, int leftEnd, int right, int rightEnd, Object target, int position) {
    System.arraycopy(source, left, target, position, leftEnd - left);
    System.arraycopy(source, right, target, position + leftEnd - left, rightEnd - right);
  }

  abstract void swap(int index, int other);

  /** Whether elements that compare equal can be told apart, and so must keep their order. */
  abstract boolean hasDistinctEquals();

  /** The most elements that {@link #sortLeaf} should be given. */
  abstract int leafSize(int processors);

  /** Sorts a range of the array into the same range of the target: the array or the buffer. */
  abstract void sortLeaf(int from, int to, Object target);
}
