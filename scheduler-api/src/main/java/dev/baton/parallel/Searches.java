package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Loops that end early. A match drops the iterations that can no longer change the answer. */
public final class Searches {
  private Searches() {}

  public static OptionalInt findFirst(int from, int to, IntPredicate test) {
    return find(from, to, /* earliest= */ true, test, test);
  }

  public static boolean anyMatch(int from, int to, IntPredicate test) {
    return find(from, to, /* earliest= */ false, test, test).isPresent();
  }

  public static <T> Optional<T> findFirst(Collection<T> elements, Predicate<? super T> test) {
    List<T> list = Elements.indexed(elements);
    OptionalInt index = find(list, /* earliest= */ true, test);
    return index.isEmpty()
        ? Optional.empty()
        : Optional.of(requireNonNull(list.get(index.getAsInt()), "The element found is null"));
  }

  public static <T extends @Nullable Object> boolean anyMatch(
      Collection<T> elements, Predicate<? super T> test) {
    return find(Elements.indexed(elements), /* earliest= */ false, test).isPresent();
  }

  private static <T extends @Nullable Object> OptionalInt find(
      List<T> list, boolean earliest, Predicate<? super T> test) {
    return find(0, list.size(), earliest, index -> test.test(list.get(index)), test);
  }

  private static OptionalInt find(
      int from, int to, boolean earliest, IntPredicate test, Object body) {
    AtomicInteger found = new AtomicInteger(to);
    Loop.run(
        Ranges.count(from, to, 1),
        Partitioning.AUTOMATIC,
        requireNonNull(body, "test"),
        (loops, chunk) -> {
          if (loops.find(chunk, from, test)) {
            long match = chunk.start + chunk.offset;
            found.accumulateAndGet(from + (int) match, Math::min);
            chunk.endLoopAt(earliest ? match : 0);
          }
        });
    return found.get() == to ? OptionalInt.empty() : OptionalInt.of(found.get());
  }
}
