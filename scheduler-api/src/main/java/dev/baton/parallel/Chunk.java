package dev.baton.parallel;

import dev.baton.internal.Padded;
import org.jspecify.annotations.Nullable;

/** Consecutive iterations, which one context runs from start to end without synchronising. */
abstract class Chunk extends Padded {
  /** The number of the chunk's first iteration; a loop's are numbered from zero. */
  long start;

  /**
   * The index of that iteration. It is zero in a loop whose indexes would not fit an int. A body
   * should get indexes as they are: adding an offset makes a cheap loop 1.7 times slower.
   */
  int first;

  /** Where the indexes end. */
  int limit;

  /** The kernel's own. It lasts for as long as each chunk begins where the last one ended. */
  @Nullable Object state;

  /** The number of the iteration that has an index of this chunk. */
  final long iterationAt(int index) {
    return start + (index - first);
  }

  /** Gives up the iterations of the whole loop from this one on, as far as they have not begun. */
  abstract void endLoopAt(long iteration);
}
