package dev.baton.parallel;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * The code with which one body's {@link InnerLoop}s run.
 *
 * <p>The compiler inlines a call only while it has seen one or two targets there. So a body that is
 * cheap and much used gets a {@link CodeCopies copy} of the code, in which it is the only target.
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

  static InnerLoops copy() {
    MethodType type = MethodType.methodType(Object.class, InnerLoop.class, Chunk.class);
    return new InnerLoops(CodeCopies.copy(InnerLoopCode.class, "run", type));
  }

  /** Runs a loop over a chunk. */
  @SuppressWarnings({"unchecked", "NullAway"}) // The code returns what the loop's type says.
  <R extends @Nullable Object> R run(InnerLoop<R> loop, Chunk chunk) throws Exception {
    try {
      return (R)
          (copy == null ? InnerLoopCode.run(loop, chunk) : (Object) copy.invokeExact(loop, chunk));
    } catch (Throwable failure) {
      throw CodeCopies.<Exception>rethrow(failure);
    }
  }
}
