package dev.baton.parallel;

/**
 * How long an iteration of one loop body has lately taken. A loop that would be over before a
 * second worker had woken is better off not waking one, and only its past can tell.
 *
 * <p>It is a hint, so threads race on it freely. It rises at once and falls slowly, since help that
 * was not needed costs far less than help that came late.
 */
final class Pace {
  private static final ClassValue<Pace> BY_BODY =
      new ClassValue<>() {
        @Override
        protected Pace computeValue(Class<?> body) {
          return new Pace();
        }
      };

  /** Zero until a loop has finished. */
  private float nanosPerIteration;

  static Pace of(Object body) {
    return BY_BODY.get(body.getClass());
  }

  boolean expectsWithin(long iterations, long nanos) {
    float expected = nanosPerIteration * (float) iterations;
    return expected > 0 && expected < (float) nanos;
  }

  void record(long iterations, long nanos) {
    float observed = (float) nanos / (float) iterations;
    float expected = nanosPerIteration;
    if (observed > expected) {
      nanosPerIteration = observed;
    } else if (observed < 0.75f * expected) {
      nanosPerIteration = 0.75f * expected;
    }
  }
}
