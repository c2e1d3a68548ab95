package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import dev.baton.ElementAction;
import dev.baton.Mapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** Loops over collections. */
public final class Elements {
  private Elements() {}

  /** Returns the elements in a list that is quick to index, copying them only if need be. */
  static <T extends @Nullable Object> List<T> indexed(Collection<T> elements) {
    return elements instanceof List<T> list && list instanceof RandomAccess
        ? list
        : new ArrayList<>(elements);
  }

  public static <T extends @Nullable Object> void forEach(
      Iterable<T> elements, ElementAction<? super T> body) {
    requireNonNull(body, "body");
    if (!(elements instanceof List<T> list && list instanceof RandomAccess)) {
      Batches.forEach(elements.iterator(), body);
      return;
    }
    Loop.run(
        list.size(),
        Partitioning.AUTOMATIC,
        body,
        (loops, chunk) -> loops.forEachElement(chunk, list, body));
  }

  @SuppressWarnings("unchecked") // The array is seen only through the list, and holds only Rs.
  public static <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Collection<T> elements, Mapper<? super T, ? extends R> mapper) {
    requireNonNull(mapper, "mapper");
    List<T> list = indexed(elements);
    @Nullable Object[] results = new Object[list.size()];
    Loop.run(
        results.length,
        Partitioning.AUTOMATIC,
        mapper,
        (loops, chunk) -> loops.map(chunk, list, mapper, results));
    return Collections.unmodifiableList((List<R>) Arrays.asList(results));
  }
}
