package dev.baton.parallel;

import dev.baton.Parallel;
import java.util.List;

/**
 * A stable sort that merges back and forth between an array and its buffer. It starts from the runs
 * that the array has, and from leaves that the {@link Sortable} sorts in its own way.
 */
final class MergeSort {
  // A merge is split until its parts are this small, or this many would cover the array.
  private static final int SERIAL_MERGE = 1 << 13;
  private static final int MOST_MERGES = 1 << 7;

  private final Sortable sortable;
  private final Object array;
  private final int leafSize;

  /** Zero, and where each run ends. Whatever follows the last is in no known order. */
  private final List<Integer> bounds;

  private final int orderedEnd;

  private MergeSort(Sortable sortable, int processors) {
    this.sortable = sortable;
    this.array = sortable.array;
    this.leafSize = sortable.leafSize(Math.max(1, processors));
    this.bounds = new Runs(sortable).straighten();
    this.orderedEnd = bounds.get(bounds.size() - 1);
  }

  static void sort(Sortable sortable, int processors) {
    new MergeSort(sortable, processors).sort(0, sortable.length, sortable.array);
  }

  /** Sorts a range of the array into the same range of the target: the array or the buffer. */
  private void sort(int from, int to, Object target) {
    int middle = middle(from, to);
    if (middle != from) {
      mergeSort(from, middle, to, target);
    } else if (from >= orderedEnd) {
      sortable.sortLeaf(from, to, target);
    } else if (target != array) {
      Blocks.of(from, to).copy(array, target);
    }
  }

  /** Where to split a range; its start if it is one run or one leaf. */
  private int middle(int from, int to) {
    int half = from + (to - from) / 2;
    if (from >= orderedEnd) {
      return to - from <= leafSize ? from : half;
    }
    int nearest = from;
    for (int bound : bounds) {
      if (bound > from
          && bound < to
          && (nearest == from || Math.abs(bound - half) < Math.abs(nearest - half))) {
        nearest = bound;
      }
    }
    return nearest;
  }

  private void mergeSort(int from, int middle, int to, Object target) {
    Object source = target == array ? sortable.buffer() : array;
    both(() -> sort(from, middle, source), () -> sort(middle, to, source));
    try {
      new Merge(source, target).merge(from, middle, middle, to, from);
    } catch (RuntimeException | Error failure) {
      if (target == array) {
        System.arraycopy(source, from, array, from, to - from); // Half merged, it lacks elements.
      }
      throw failure;
    }
  }

  private static void both(Runnable first, Runnable second) {
    Parallel.invoke(second::run, first::run);
  }

  private final class Merge {
    private final Object source;
    private final Object target;

    Merge(Object source, Object target) {
      this.source = source;
      this.target = target;
    }

    /** Merges two sorted ranges. Of equal elements, those of the left come first. */
    void merge(int left, int leftEnd, int right, int rightEnd, int position) {
      int leftSize = leftEnd - left;
      int rightSize = rightEnd - right;
      if (leftSize == 0 || rightSize == 0 || !sortable.precedes(source, right, leftEnd - 1)) {
        Sortable.append(source, left, leftEnd, right, rightEnd, target, position);
      } else if (leftSize + rightSize <= Math.max(SERIAL_MERGE, sortable.length / MOST_MERGES)) {
        sortable.merge(source, left, leftEnd, right, rightEnd, target, position);
      } else {
        // Halving the longer side ends the recursion even if the comparator is inconsistent.
        boolean halveLeft = leftSize >= rightSize;
        int pivot = halveLeft ? left + leftSize / 2 : right + rightSize / 2;
        int leftCut = halveLeft ? pivot : cut(left, leftEnd, pivot);
        int rightCut = halveLeft ? cut(right, rightEnd, pivot) : pivot;
        int positionCut = position + (leftCut - left) + (rightCut - right);
        both(
            () -> merge(left, leftCut, right, rightCut, position),
            () -> merge(leftCut, leftEnd, rightCut, rightEnd, positionCut));
      }
    }

    /** The first index of one side whose element belongs after a pivot from the other. */
    private int cut(int from, int to, int pivot) {
      int low = from;
      int high = to;
      while (low < high) {
        int probe = (low + high) >>> 1;
        boolean before =
            probe < pivot
                ? !sortable.precedes(source, pivot, probe)
                : sortable.precedes(source, probe, pivot);
        if (before) {
          low = probe + 1;
        } else {
          high = probe;
        }
      }
      return low;
    }
  }
}
