package dev.baton;

import org.jspecify.annotations.Nullable;

/** A function for {@link Parallel#map}. It may throw a checked exception. */
@FunctionalInterface
public interface Mapper<T extends @Nullable Object, R extends @Nullable Object> {
  R apply(T element) throws Exception;
}
