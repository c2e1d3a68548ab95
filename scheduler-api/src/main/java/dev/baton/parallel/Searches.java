package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Loops that end early. A match drops the iterations that can no longer change the answer. */
public final class Searches {
  // A collection without random access is searched in batches, which double between these sizes.
  private static final int FIRST_BATCH = 1 << 7;
  private static final int LARGEST_BATCH = 1 << 16;

  private Searches() {}

  public static OptionalInt findFirst(int from, int to, IntPredicate test) {
    return findIndex(from, to, /* earliest= */ true, test);
  }

  public static boolean anyMatch(int from, int to, IntPredicate test) {
    return findIndex(from, to, /* earliest= */ false, test).isPresent();
  }

  public static <T> Optional<T> findFirst(Collection<T> elements, Predicate<? super T> test) {
    List<T> match = findElement(elements, /* earliest= */ true, test);
    return match.isEmpty()
        ? Optional.empty()
        : Optional.of(requireNonNull(match.get(0), "The element found is null"));
  }

  public static <T extends @Nullable Object> boolean anyMatch(
      Collection<T> elements, Predicate<? super T> test) {
    return !findElement(elements, /* earliest= */ false, test).isEmpty();
  }

  private static OptionalInt findIndex(int from, int to, boolean earliest, IntPredicate test) {
    requireNonNull(test, "test");
    return find(from, to, earliest, test, new InnerLoop.FindIndex(test));
  }

  /** Returns a list of one match or none, since a match may be null. */
  private static <T extends @Nullable Object> List<T> findElement(
      Collection<T> elements, boolean earliest, Predicate<? super T> test) {
    requireNonNull(test, "test");
    if (Elements.isIndexed(elements)) {
      List<T> list = (List<T>) elements;
      OptionalInt index =
          find(0, list.size(), earliest, test, new InnerLoop.FindElement<>(list, test));
      return index.isEmpty() ? List.of() : Collections.singletonList(list.get(index.getAsInt()));
    }
    Iterator<T> iterator = elements.iterator();
    List<T> match = List.of();
    for (int size = FIRST_BATCH;
        match.isEmpty() && iterator.hasNext();
        size = Math.min(2 * size, LARGEST_BATCH)) {
      match = findElement(Batches.read(iterator, size), earliest, test);
    }
    return match;
  }

  private static OptionalInt find(
      int from, int to, boolean earliest, Object body, InnerLoop<Integer> search) {
    AtomicInteger found = new AtomicInteger(to);
    Loop.run(
        from,
        Ranges.count(from, to, 1),
        Partitioning.AUTOMATIC,
        body,
        (loops, chunk) -> {
          int match = loops.run(search, chunk);
          if (match < chunk.limit) {
            found.accumulateAndGet(match, Math::min);
            chunk.endLoopAt(earliest ? chunk.iterationAt(match) : 0);
          }
        });
    return found.get() == to ? OptionalInt.empty() : OptionalInt.of(found.get());
  }
}
