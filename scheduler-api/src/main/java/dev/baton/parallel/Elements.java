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
import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/** Loops over collections. */
public final class Elements {
  /** Copying so few takes less than cutting them in pieces, and lets each go to another core. */
  private static final int MOST_TO_COPY = 256;

  private Elements() {}

  static boolean isIndexed(Iterable<?> elements) {
    return elements instanceof RandomAccess && elements instanceof List;
  }

  /** Whether to work through a collection's spliterator, rather than by index. */
  static boolean isBetterSplit(Collection<?> elements) {
    return !isIndexed(elements) && elements.size() > MOST_TO_COPY && splits(elements.spliterator());
  }

  /**
   * A tree's range or descending view does not. Only an unknown size is worth the cost of a try.
   */
  private static boolean splits(Spliterator<?> trial) {
    return trial.estimateSize() < Long.MAX_VALUE || trial.trySplit() != null;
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
      forEachOf(collection, body);
    } else {
      Batches.forEach(elements.iterator(), partitioning, body);
    }
  }

  private static <T extends @Nullable Object> void forEachOf(
      Collection<T> elements, ElementAction<? super T> body) {
    if (isBetterSplit(elements)) {
      Streams.forEach(elements.spliterator(), body, /* bodyIsAll= */ true);
    } else {
      forEach(indexed(elements), Partitioning.AUTOMATIC, body);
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
