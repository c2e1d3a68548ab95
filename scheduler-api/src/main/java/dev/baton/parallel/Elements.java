package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import dev.baton.ElementAction;
import dev.baton.Mapper;
import dev.baton.Partitioner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** Loops over collections. */
public final class Elements {
  private Elements() {}

  static boolean isIndexed(Iterable<?> elements) {
    return elements instanceof RandomAccess && elements instanceof List;
  }

  /** Returns the elements in a list that is quick to index, copying them only if need be. */
  static <T extends @Nullable Object> List<T> indexed(Collection<T> elements) {
    return isIndexed(elements) ? (List<T>) elements : new ArrayList<>(elements);
  }

  public static <T extends @Nullable Object> void forEach(
      Iterable<T> elements, Partitioner partitioner, ElementAction<? super T> body) {
    requireNonNull(body, "body");
    Partitioning partitioning = Partitioning.of(partitioner);
    boolean dividesIndexes =
        partitioning.dealsRanges() || partitioning.kind() == Partitioning.Kind.FIXED;
    if (isIndexed(elements) || (dividesIndexes && elements instanceof Collection)) {
      List<T> list = indexed((Collection<T>) elements);
      Loop.run(0, list.size(), partitioning, body, new InnerLoop.ForEachElement<>(list, body));
    } else if (dividesIndexes) {
      throw new IllegalArgumentException(
          "An iterable that is no collection has no length to divide; allowed: Partitioner.automatic() or concurrently(n)");
    } else if (partitioning.kind() == Partitioning.Kind.AUTOMATIC
        && elements instanceof Collection<T> collection) {
      Pieces.forEach(collection, body);
    } else {
      Batches.forEach(elements.iterator(), partitioning, body);
    }
  }

  /** Loops over one part of a larger loop's elements. */
  static <T extends @Nullable Object> void forEachWithin(
      Width width, List<T> part, ElementAction<? super T> body) {
    Loop.runWithin(width, part.size(), body, new InnerLoop.ForEachElement<>(part, body));
  }

  public static <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Collection<T> elements, Partitioner partitioner, Mapper<? super T, ? extends R> mapper) {
    requireNonNull(mapper, "mapper");
    List<T> list = indexed(elements);
    Results<R> results = new Results<>(list.size());
    Loop.run(
        0,
        results.size(),
        Partitioning.of(partitioner),
        mapper,
        new InnerLoop.MapElements<T>(list, mapper, results));
    return Collections.unmodifiableList(results);
  }
}
