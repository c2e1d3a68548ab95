package dev.baton.parallel;

import dev.baton.parallel.RadixSort.Digit;
import dev.baton.parallel.RadixSort.Span;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * An array of ints, longs or doubles other than NaN, each seen as a long <em>key</em> of the same
 * order. The loops are written once, in {@link NumberLoops}, and each type gets a copy of them.
 */
abstract class SortableNumbers extends Sortable {
  /** For ints, longs and doubles. A race only makes a copy twice. */
  private static final @Nullable MethodHandle[] FACTORIES = new MethodHandle[3];

  SortableNumbers(Object array, int length) {
    super(array, length);
  }

  static SortableNumbers of(Object array, int length) {
    int type = array instanceof int[] ? 0 : array instanceof long[] ? 1 : 2;
    MethodHandle factory = FACTORIES[type];
    if (factory == null) {
      MethodType signature = MethodType.methodType(SortableNumbers.class, Object.class, int.class);
      factory = CodeCopies.copy(NumberLoops.class, "create", signature);
      FACTORIES[type] = factory;
    }
    try {
      return factory == null
          ? NumberLoops.create(array, length)
          : (SortableNumbers) factory.invokeExact(array, length);
    } catch (Throwable failure) {
      throw CodeCopies.<RuntimeException>rethrow(failure);
    }
  }

  /** The least and the greatest key of a range. */
  abstract Span span(int from, int to);

  /** How many keys of a range belong in each bucket. */
  abstract int[] count(int from, int to, Digit digit);

  /** Copies each key of a range to its bucket's cursor in the target, and moves that on. */
  abstract void scatter(int from, int to, Digit digit, Object target, int[] cursors);

  abstract void insertionSort(int from, int to);

  @Override
  final int leafSize(int processors) {
    return Integer.MAX_VALUE; // The radix sort is parallel itself.
  }

  @Override
  final void sortLeaf(int from, int to, Object target) {
    new RadixSort(this).sort(from, to);
    if (target != array) {
      Blocks.of(from, to).copy(array, target);
    }
  }
}
