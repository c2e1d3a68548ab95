package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import dev.baton.Cancellation;
import dev.baton.fork.Scopes;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Chooses how to sort, by type and size. */
public final class Sorts {
  /** Fewer numbers than this are left to the JDK. */
  private static final int FEW_NUMBERS = 1 << 12;

  /** So are fewer than this if they seem to be in runs, which it merges in less than a wake-up. */
  private static final int FEW_IN_RUNS = 1 << 17;

  private Sorts() {}

  public static void sort(int[] array) {
    if (suitsTheJdk(array, array.length)) {
      Arrays.sort(array);
    } else {
      sort(SortableNumbers.of(array, array.length));
    }
  }

  public static void sort(long[] array) {
    if (suitsTheJdk(array, array.length)) {
      Arrays.sort(array);
    } else {
      sort(SortableNumbers.of(array, array.length));
    }
  }

  public static void sort(double[] array) {
    if (suitsTheJdk(array, array.length)) {
      Arrays.sort(array);
    } else {
      sort(SortableNumbers.of(array, moveNaNsToEnd(array)));
    }
  }

  public static <T extends @Nullable Object> void sort(T[] array, Comparator<? super T> order) {
    Cancellation.check();
    Sortable sortable = new SortableObjects<>(array, requireNonNull(order, "order"));
    if (array.length >= SortableObjects.SMALLEST_LEAF) {
      sort(sortable);
    } else if (!new Runs(sortable).straightenWhole()) {
      sortable.sortLeaf(0, array.length, array);
    }
  }

  private static boolean suitsTheJdk(Object numbers, int length) {
    Cancellation.check();
    return length < FEW_NUMBERS
        || (length < FEW_IN_RUNS && new Runs(SortableNumbers.of(numbers, length)).seemsAllRuns());
  }

  private static void sort(Sortable sortable) {
    Scopes.asGuest(
        context -> MergeSort.sort(sortable, context.currentHost().virtualProcessorCount()));
  }

  public static <T extends @Nullable Object> void sortByKey(
      T[] array, ToLongFunction<? super T> key) {
    requireNonNull(key, "key");
    if (array.length > 1) {
      Scopes.asGuest(context -> KeySort.sort(array, key));
    }
  }

  /** Sorts a copy of a list, and writes it back only if that succeeds. */
  @SuppressWarnings("unchecked") // The array holds only the list's elements, and never escapes.
  public static <T extends @Nullable Object> void throughArray(List<T> list, Consumer<T[]> sort) {
    T[] array = (T[]) list.toArray();
    sort.accept(array);
    Iterator<T> sorted = Arrays.asList(array).iterator();
    list.replaceAll(unsorted -> sorted.next());
  }

  /** Keeps their order, as {@code Arrays.sort} does, and returns how many elements are numbers. */
  private static int moveNaNsToEnd(double[] array) {
    AtomicBoolean found = new AtomicBoolean();
    Blocks.of(0, array.length)
        .run(
            (from, to) -> {
              for (int index = from; index < to; index++) {
                if (Double.isNaN(array[index])) {
                  found.set(true);
                  return;
                }
              }
            });
    int numbers = array.length;
    for (int index = found.get() ? array.length - 1 : -1; index >= 0; index--) {
      double value = array[index];
      if (Double.isNaN(value)) {
        array[index] = array[--numbers];
        array[numbers] = value;
      }
    }
    return numbers;
  }
}
