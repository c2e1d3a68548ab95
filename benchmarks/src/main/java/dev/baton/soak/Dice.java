package dev.baton.soak;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** One thread's seeded choices. A task gets dice of its own, so timing does not change them. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  Dice split() {
    return new Dice(random.nextLong());
  }

  boolean oneIn(int cases) {
    return random.nextInt(cases) == 0;
  }

  /** Both ends are included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  /** From 1 to the most, with each order of magnitude about as likely as any other. */
  int size(int most) {
    return (int) Math.min(most, Math.pow(most + 1.0, random.nextDouble()));
  }

  Duration micros(int most) {
    return Duration.ofNanos(1_000L * size(most));
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  <T> T pick(T[] choices) {
    return pick(List.of(choices));
  }
}
