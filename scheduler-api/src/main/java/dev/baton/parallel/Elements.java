package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import dev.baton.ElementAction;
import dev.baton.Mapper;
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
      Iterable<T> elements, ElementAction<? super T> body) {
    requireNonNull(body, "body");
    if (isIndexed(elements)) {
      List<T> list = (List<T>) elements;
      Loop.run(list.size(), body, new InnerLoop.ForEachElement<>(list, body));
    } else if (elements instanceof Collection<T> collection) {
      Pieces.forEach(collection, body);
    } else {
      Batches.forEach(elements.iterator(), body);
    }
  }

  public static <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Collection<T> elements, Mapper<? super T, ? extends R> mapper) {
    requireNonNull(mapper, "mapper");
    List<T> list = indexed(elements);
    Results<R> results = new Results<>(list.size());
    Loop.run(results.size(), mapper, new InnerLoop.MapElements<T>(list, mapper, results));
    return Collections.unmodifiableList(results);
  }
}
