package dev.baton;

import org.jspecify.annotations.Nullable;

/** The body of a loop over elements. It may throw a checked exception. */
@FunctionalInterface
public interface ElementAction<T extends @Nullable Object> {
  void run(T element) throws Exception;
}
