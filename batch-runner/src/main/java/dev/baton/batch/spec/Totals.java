package dev.baton.batch.spec;

import dev.baton.batch.BatchResult;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values behind a {@link BatchResult}.
 *
 * @param values what each successful {@code Callable} returned, by job name
 */
public record Totals(
    long succeeded,
    long failed,
    long unfinished,
    long succeededBefore,
    long failedBefore,
    List<Failure> failures,
    List<String> skipped,
    Map<String, Optional<Object>> values,
    Map<String, Throwable> exceptions,
    int exitStatus)
    implements BatchResult {

  @Override
  public <T> @Nullable T value(String name, Class<T> type) {
    Optional<Object> value = values.get(name);
    if (value == null) {
      throw new NoSuchElementException(
          "job " + name + " returned nothing in this run", exceptions.get(name));
    }
    return type.cast(value.orElse(null));
  }
}
