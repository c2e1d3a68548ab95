package dev.baton.parallel;

import dev.baton.internal.PerClass;
import dev.baton.waiting.ExecutionContext;

/**
 * How long an iteration of one loop body has lately taken. A loop that would be over before a
 * second worker had woken is better off not waking one, and only its past can tell.
 *
 * <p>It is a hint, so threads race on it freely. It rises at once and falls slowly, since help that
 * was not needed costs far less than help that came late.
 */
final class Pace {
  private static final PerClass<Pace> BY_BODY =
      new PerClass<>() {
        @Override
        protected Pace newValue() {
          return new Pace();
        }
      };

  /** After this many iterations, inlining saves more than loading and compiling a class costs. */
  private static final long HOT_ITERATIONS = 1 << 20;

  /** A call takes a few nanoseconds, which only a cheaper body than this would notice. */
  private static final float CHEAP_NANOS = 100;

  private InnerLoops loops = InnerLoops.SHARED;
  private long iterationsUntilHot = HOT_ITERATIONS;

  /** Zero until a loop has finished. */
  private float nanosPerIteration;

  /** For a loop over a spliterator's pieces: the time for each unit of its estimated size. */
  private float nanosPerUnit;

  static Pace of(Object body, ExecutionContext context) {
    return context.isDeterministic() ? new Pace() : BY_BODY.get(body.getClass());
  }

  /** Returns the code with which to run this many more iterations. */
  InnerLoops loopsFor(long iterations) {
    long left = iterationsUntilHot;
    if (left > 0 && nanosPerIteration < CHEAP_NANOS) {
      iterationsUntilHot = left - iterations;
      if (iterations >= left) {
        loops = InnerLoops.copy();
      }
    }
    return loops;
  }

  /** How many iterations should fit in a time; zero if nothing is known. */
  long iterationsIn(long nanos) {
    float each = nanosPerIteration;
    return each > 0 ? (long) ((float) nanos / each) : 0;
  }

  /** How long a spliterator of this estimated size should take in all; zero if nothing is known. */
  double nanosForUnits(long size) {
    return (double) nanosPerUnit * (double) size;
  }

  /** Follows a loop whose iterations were so many pieces of a spliterator. */
  void recordUnits(int pieces, long size) {
    nanosPerUnit = nanosPerIteration * (float) pieces / (float) Math.max(1, size);
  }

  void record(long iterations, long nanos) {
    float observed = (float) nanos / (float) iterations;
    float expected = nanosPerIteration;
    if (observed > expected) {
      nanosPerIteration = observed;
    } else if (observed < 0.75f * expected) {
      nanosPerIteration = Math.max(observed, expected / 2);
    }
  }
}
