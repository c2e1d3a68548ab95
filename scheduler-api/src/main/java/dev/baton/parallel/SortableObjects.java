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
  void swap(int index, int other) {
    T[] elements = (T[]) array;
    T element = elements[index];
    elements[index] = elements[other];
    elements[other] = element;
  }

  @Override
  boolean hasDistinctEquals() {
    return true;
  }

  @Override
  int leafSize(int processors) {
    int share = length / (LEAVES_PER_PROCESSOR * processors) + 1;
    return Math.max(SMALLEST_LEAF, Math.min(LARGEST_LEAF, share));
  }

  /** Works in the buffer, since {@code Arrays.sort} can lose elements if the comparator throws. */
  @Override
  void sortLeaf(int from, int to, Object target) {
    T[] buffer = (T[]) buffer();
    System.arraycopy(array, from, buffer, from, to - from);
    Arrays.sort(buffer, from, to, order);
    if (target != buffer) {
      System.arraycopy(buffer, from, target, from, to - from);
    }
  }
}
