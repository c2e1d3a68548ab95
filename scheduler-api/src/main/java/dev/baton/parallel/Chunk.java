package dev.baton.parallel;

import dev.baton.internal.HeldRange;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive iterations that a kernel runs without synchronising:
 *
 * <pre>{@code
 * for (int offset = 0; offset < chunk.limit; offset = chunk.next(offset)) {
 *   run(chunk.start + offset);
 * }
 * }</pre>
 *
 * <p>The limit and the offset are plain fields, so the compiler moves them out of a loop whose body
 * makes no call, and such a loop runs as fast as any. Only a call can block, and a call keeps them
 * in the loop: the offset is stored before it and the limit read again after it. That is what lets
 * {@link Share} take the rest of a chunk from a blocked thread.
 */
abstract class Chunk extends HeldRange {
  /** The number of the chunk's first iteration; a loop's are numbered from zero. */
  long start;

  /** The kernel's own. It lasts for as long as each chunk begins where the last one ended. */
  @Nullable Object state;

  /** The iteration that is running; after the kernel has returned, how many it ran. */
  int offset;

  /** The chunk's size, or zero once it has been cut short. */
  int limit;

  /** Counts an iteration as run, and returns the offset of the next. */
  final int next(int finished) {
    offset = finished + 1;
    return finished + 1;
  }

  /** Gives up the iterations of the whole loop from this one on, as far as they have not begun. */
  abstract void endLoopAt(long iteration);
}
