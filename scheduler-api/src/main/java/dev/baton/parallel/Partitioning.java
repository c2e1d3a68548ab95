package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import dev.baton.Partitioner;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Partitioner} asks of a loop.
 *
 * @param alignment ranges are split at its multiples where they can be
 * @param width for {@link Kind#CONCURRENT}, how many iterations may be under way
 * @param homes for {@link Kind#AFFINITY}, where each range ran before
 */
public record Partitioning(Kind kind, int alignment, int width, @Nullable Homes homes)
    implements Partitioner {
  public static final Partitioning AUTOMATIC = new Partitioning(Kind.AUTOMATIC, 1, 0, null);
  public static final Partitioning STATIC = new Partitioning(Kind.STATIC, 1, 0, null);

  /** One for each factory of {@link Partitioner}. */
  public enum Kind {
    AUTOMATIC,
    STATIC,
    FIXED,
    AFFINITY,
    CONCURRENT
  }

  public static Partitioning fixed(int size) {
    return new Partitioning(Kind.FIXED, positive("size", size), 0, null);
  }

  public static Partitioning concurrent(int width) {
    return new Partitioning(Kind.CONCURRENT, 1, positive("width", width), null);
  }

  static Partitioning of(Partitioner partitioner) {
    return (Partitioning) requireNonNull(partitioner, "partitioner");
  }

  public static int positive(String name, int value) {
    if (value < 1) {
      throw new IllegalArgumentException(name + " is " + value + "; allowed: 1 or more");
    }
    return value;
  }

  public static Partitioning affinity() {
    return new Partitioning(Kind.AFFINITY, 1, 0, new Homes());
  }

  static Partitioning alignedTo(int alignment) {
    return new Partitioning(Kind.AUTOMATIC, alignment, 0, null);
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

  /** Whether a loop starts with one range for each virtual processor. */
  boolean dealsRanges() {
    return kind == Kind.STATIC || kind == Kind.AFFINITY;
  }
}
