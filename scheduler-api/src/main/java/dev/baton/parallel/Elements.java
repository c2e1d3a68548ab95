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
  /**
   * G1 puts an array of this many references straight into the old generation, where each store
   * costs a fence. Copying a range there costs one in all.
   */
  private static final int OLD_FROM_BIRTH = 1 << 17;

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

  @SuppressWarnings("unchecked") // The array is seen only through the list, and holds only Rs.
  public static <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Collection<T> elements, Mapper<? super T, ? extends R> mapper) {
    requireNonNull(mapper, "mapper");
    List<T> list = indexed(elements);
    @Nullable Object[] results = new Object[list.size()];
    Loop.Kernel kernel =
        results.length < OLD_FROM_BIRTH
            ? new InnerLoop.MapElements<T>(list, mapper, results, 0)
            : (loops, chunk) -> {
              @Nullable Object[] young = new Object[chunk.limit - chunk.first];
              loops.run(new InnerLoop.MapElements<T>(list, mapper, young, chunk.first), chunk);
              System.arraycopy(young, 0, results, chunk.first, chunk.index - chunk.first);
            };
    Loop.run(results.length, mapper, kernel);
    return Collections.unmodifiableList((List<R>) Arrays.asList(results));
  }
}
