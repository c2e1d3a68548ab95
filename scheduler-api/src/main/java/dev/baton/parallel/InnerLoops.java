package dev.baton.parallel;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * The code with which one body's {@link InnerLoop}s run.
 *
 * <p>The compiler inlines a call only while it has seen one or two targets there, and a library's
 * loop sees every lambda in the program. So a body that is cheap and much used gets a {@link #copy}
 * of the code, in which it is the only target.
 */
final class InnerLoops {
  static final InnerLoops SHARED = new InnerLoops(null);

  /**
   * A handle, because the compiler cannot see through it. It would otherwise inline a new copy into
   * its hot callers before the copy had a profile, and leave the body a call there for good.
   */
  private final @Nullable MethodHandle copy;

  private InnerLoops(@Nullable MethodHandle copy) {
    this.copy = copy;
  }

  /** Loads {@link InnerLoopCode} again, as a hidden class that goes when the result does. */
  static InnerLoops copy() {
    try (InputStream code = InnerLoops.class.getResourceAsStream("InnerLoopCode.class")) {
      if (code == null) {
        return SHARED;
      }
      Lookup copy = MethodHandles.lookup().defineHiddenClass(code.readAllBytes(), true);
      MethodType type = MethodType.methodType(Object.class, InnerLoop.class, Chunk.class);
      return new InnerLoops(copy.findStatic(copy.lookupClass(), "run", type));
    } catch (IOException | ReflectiveOperationException | LinkageError unavailable) {
      return SHARED; // It gives the same results, only more slowly.
    }
  }

  /** Runs the rest of a chunk. */
  @SuppressWarnings({"unchecked", "NullAway"}) // The code returns what the loop's type says.
  <R extends @Nullable Object> R run(InnerLoop<R> loop, Chunk chunk) throws Exception {
    return (R) (copy == null ? InnerLoopCode.run(loop, chunk) : runCopy(copy, loop, chunk));
  }

  /** The type parameter lets whatever the body throws pass as it is. */
  @SuppressWarnings("unchecked")
  private static <X extends Throwable> @Nullable Object runCopy(
      MethodHandle copy, InnerLoop<?> loop, Chunk chunk) throws X {
    try {
      return (Object) copy.invokeExact(loop, chunk);
    } catch (Throwable failure) {
      throw (X) failure;
    }
  }
}
