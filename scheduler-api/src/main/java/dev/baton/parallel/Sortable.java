package dev.baton.parallel;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * An array that is being sorted, and a buffer of the same type and length. Subclasses have the
 * loops over its elements.
 *
 * <p>Every step of a sort keeps one rule: when it returns or throws, its range of the array holds
 * the elements that it held before, in some order.
 */
abstract class Sortable {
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

  /**
   * The first index of a range whose element breaks the run of those before it, or the range's end.
   * Distinct equals break a descending run, since reversing it would swap them.
   */
  abstract int firstBreak(int from, int to, boolean descending);

  /** Swaps each element of a range with the one whose index makes up the sum. */
  abstract void mirror(int from, int to, int sum);

  /** The most elements that {@link #sortLeaf} should be given. */
  abstract int leafSize(int processors);

  /** Sorts a range of the array into the same range of the target: the array or the buffer. */
  abstract void sortLeaf(int from, int to, Object target);
}
