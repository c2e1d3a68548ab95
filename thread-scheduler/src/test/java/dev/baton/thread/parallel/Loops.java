package dev.baton.thread.parallel;

import dev.baton.Action;
import dev.baton.Scheduler;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What the tests of the algorithms share. */
final class Loops {
  private Loops() {}

  /** Runs an action on one of a scheduler's workers, and waits. */
  static void run(Scheduler scheduler, Action action) {
    scheduler.invoke(
        () -> {
          action.run();
          return null;
        });
  }

  /** A size from zero to the bound, as likely to be of one order of magnitude as of another. */
  static int anySize(SplittableRandom random, int bound) {
    return (int) Math.pow(bound + 2, random.nextDouble()) - 1;
  }

  /** The first few iterations that did not run exactly once. */
  static int[] notOnce(int[] runs) {
    return IntStream.range(0, runs.length).filter(index -> runs[index] != 1).limit(10).toArray();
  }
}
