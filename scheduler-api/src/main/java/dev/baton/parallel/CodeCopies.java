package dev.baton.parallel;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Gives code a profile of its own. The compiler shapes a loop by the types that it has met, and a
 * library's loop meets all those of the program; a copy meets only what it is given.
 */
final class CodeCopies {
  private CodeCopies() {}

  /**
   * Loads a class again, as a hidden one that goes when it is no longer used, and returns one of
   * its static methods. Its lambdas and the other classes that it calls stay shared.
   *
   * @return null where that cannot be done; the original gives the same results, only more slowly
   */
  static @Nullable MethodHandle copy(Class<?> original, String method, MethodType type) {
    try (InputStream code = original.getResourceAsStream(original.getSimpleName() + ".class")) {
      if (code == null) {
        return null;
      }
      Lookup copy = MethodHandles.lookup().defineHiddenClass(code.readAllBytes(), true);
      return copy.findStatic(copy.lookupClass(), method, type);
    } catch (IOException | ReflectiveOperationException | LinkageError unavailable) {
      return null;
    }
  }

  /** Lets whatever a handle threw pass as it is. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <X extends Throwable> X rethrow(Throwable failure) throws X {
    throw (X) failure;
  }
}
