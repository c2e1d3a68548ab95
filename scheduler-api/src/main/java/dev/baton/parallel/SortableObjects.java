package dev.baton.parallel;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** An array of objects, in a comparator's order. */
@SuppressWarnings("unchecked") // The array and the buffer are both arrays of T.
final class SortableObjects<T extends @Nullable Object> extends Sortable {
  static final int SMALLEST_LEAF = 1 << 12;

  /** A leaf cannot be cancelled, and this many elements take some tens of milliseconds. */
  private static final int LARGEST_LEAF = 1 << 18;

  private static final int LEAVES_PER_PROCESSOR = 2;

  private final Comparator<? super T> order;

  SortableObjects(T[] array, Comparator<? super T> order) {
    super(array, array.length);
    this.order = order;
  }

  @Override
  boolean precedes(Object elements, int index, int other) {
    return order.compare(((T[]) elements)[index], ((T[]) elements)[other]) < 0;
  }

  @Override
  void merge(
      Object source, int left, int leftEnd, int right, int rightEnd, Object target, int position) {
    T[] from = (T[]) source;
    T[] to = (T[]) target;
    T leftHead = from[left];
    T rightHead = from[right];
    while (true) {
      if (order.compare(rightHead, leftHead) < 0) {
        to[position++] = rightHead;
        if (++right == rightEnd) {
          break;
        }
        rightHead = from[right];
      } else {
        to[position++] = leftHead;
        if (++left == leftEnd) {
          break;
        }
        leftHead = from[left];
      }
    }
    append(source, left, leftEnd, right, rightEnd, target, position);
  }

  @Override
  int firstBreak(int from, int to, boolean descending) {
    int index = from;
    while (index < to && precedes(array, index, index - 1) == descending) {
      index++;
    }
    return index;
  }

  @Override
  void mirror(int from, int to, int sum) {
    T[] elements = (T[]) array;
    for (int index = from; index < to; index++) {
      T element = elements[index];
      elements[index] = elements[sum - index];
      elements[sum - index] = element;
    }
  }

  @Override
  int leafSize(int processors) {
    int share = length / (LEAVES_PER_PROCESSOR * processors) + 1;
    return Math.max(SMALLEST_LEAF, Math.min(LARGEST_LEAF, share));
  }

  /** Keeps a copy, since {@code Arrays.sort} can lose elements if the comparator throws. */
  @Override
  void sortLeaf(int from, int to, Object target) {
    Object buffer = buffer();
    System.arraycopy(array, from, buffer, from, to - from);
    try {
      Arrays.sort((T[]) target, from, to, order);
    } catch (Throwable failure) {
      if (target == array) {
        System.arraycopy(buffer, from, array, from, to - from);
      }
      throw failure;
    }
  }
}
