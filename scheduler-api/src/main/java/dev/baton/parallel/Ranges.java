package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import dev.baton.IntAction;
import dev.baton.LongAction;
import dev.baton.LongRangeAction;
import dev.baton.Partitioner;

/** Loops over ranges of numbers. */
public final class Ranges {
  private Ranges() {}

  public static void forEachInt(
      int from, int to, int step, Partitioner partitioner, IntAction body) {
    requireNonNull(body, "body");
    Loop.Kernel kernel =
        step == 1 ? new InnerLoop.ForEachIndex(body) : new InnerLoop.ForEachInt(from, step, body);
    Loop.run(from, count(from, to, step), Partitioning.of(partitioner), body, kernel);
  }

  public static void forEachLong(
      long from, long to, long step, Partitioner partitioner, LongAction body) {
    requireNonNull(body, "body");
    Loop.run(
        0,
        count(from, to, step),
        Partitioning.of(partitioner),
        body,
        new InnerLoop.ForEachLong(from, step, body));
  }

  /** The identity is the program's own function, which the body may only wrap. */
  public static void forEachSubrange(
      long from, long to, Partitioner partitioner, Object identity, LongRangeAction body) {
    requireNonNull(identity, "body");
    Loop.Kernel kernel =
        (loops, chunk) -> {
          long start = from + chunk.start;
          body.run(start, start + (chunk.limit - chunk.first));
        };
    Loop.run(0, count(from, to, 1), Partitioning.of(partitioner), identity, kernel);
  }

  /** How many numbers a range holds. As in a {@code for} loop, none if it ends before it starts. */
  static long count(long from, long to, long step) {
    if (step < 1) {
      throw new IllegalArgumentException("step is " + step + "; allowed: 1 or more");
    }
    if (from >= to) {
      return 0;
    }
    long count = step == 1 ? to - from : Long.divideUnsigned(to - from - 1, step) + 1;
    if (count < 0) {
      throw new IllegalArgumentException(
          "The range from " + from + " to " + to + " has more than Long.MAX_VALUE iterations");
    }
    return count;
  }
}
