package dev.baton.parallel;

import dev.baton.internal.HeldRange;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive iterations that a kernel runs without synchronising:
 *
 * <pre>{@code
 * for (int index = chunk.index; index < chunk.limit; index = chunk.next(index)) {
 *   run(index);
 * }
 * }</pre>
 *
 * <p>The limit and the index are plain fields, so the compiler moves them out of a loop whose body
 * makes no call, and such a loop runs as fast as any. Only a call can block, and a call keeps them
 * in the loop: the index is stored before it and the limit read again after it. That is what lets
 * {@link Share} take the rest of a chunk from a blocked thread. HotSpot compiles calls that way,
 * but the memory model does not oblige it to, so {@link Share#claimChunk} checks.
 *
 * <p>The body should get the index as it is: adding an offset makes a cheap loop 1.7 times slower.
 */
abstract class Chunk extends HeldRange {
  /** The number of the chunk's first iteration; a loop's are numbered from zero. */
  long start;

  /** The index of that iteration. It is zero in a loop whose indexes would not fit an int. */
  int first;

  /** The index that is running; after the kernel has returned, the first that it did not run. */
  int index;

  /** Where the indexes end. Cutting the chunk short lowers it to the first. */
  int limit;

  /** The kernel's own. It lasts for as long as each chunk begins where the last one ended. */
  @Nullable Object state;

  /** Counts an index as run, and returns the next. */
  final int next(int finished) {
    index = finished + 1;
    return finished + 1;
  }

  /** The number of the iteration that the index stands at. */
  final long position() {
    return start + (index - first);
  }

  /** Gives up the iterations of the whole loop from this one on, as far as they have not begun. */
  abstract void endLoopAt(long iteration);
}
