package dev.baton.parallel;

import dev.baton.Partitioner;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Partitioner} asks of a loop.
 *
 * @param alignment ranges are split at its multiples where they can be
 * @param homes for {@link Kind#AFFINITY}, where each range ran before
 */
public record Partitioning(Kind kind, int alignment, @Nullable Homes homes) implements Partitioner {
  public static final Partitioning AUTOMATIC = new Partitioning(Kind.AUTOMATIC, 1, null);
  public static final Partitioning STATIC = new Partitioning(Kind.STATIC, 1, null);

  /** One for each factory of {@link Partitioner}. */
  public enum Kind {
    AUTOMATIC,
    STATIC,
    FIXED,
    AFFINITY
  }

  public static Partitioning fixed(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("size is " + size + "; allowed: 1 or more");
    }
    return new Partitioning(Kind.FIXED, size, null);
  }

  public static Partitioning affinity() {
    return new Partitioning(Kind.AFFINITY, 1, new Homes());
  }

  static Partitioning alignedTo(int alignment) {
    return new Partitioning(Kind.AUTOMATIC, alignment, null);
  }

  /** Where to split a range so that the back part is not empty. */
  long middle(long from, long to) {
    long middle = from + (to - from) / 2;
    long aligned = middle - middle % alignment;
    return aligned >= from ? aligned : middle;
  }

  /** Whether thieves may take from a share whose owner is running. */
  boolean steals() {
    return kind != Kind.STATIC;
  }

  /** Whether the loop chooses its chunks' sizes itself. */
  boolean balances() {
    return kind == Kind.AUTOMATIC || kind == Kind.AFFINITY;
  }

  /** Whether a loop starts with one range for each virtual processor. */
  boolean dealsRanges() {
    return kind == Kind.STATIC || kind == Kind.AFFINITY;
  }
}
