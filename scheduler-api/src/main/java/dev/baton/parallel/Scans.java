package dev.baton.parallel;

import static java.util.Objects.requireNonNull;

import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Running totals in place. Each block is scanned by itself, the totals are carried from one block's
 * last element to the next's, and then into the other elements. The blocks depend on the length
 * alone, so rounding is the same on every run.
 */
public final class Scans {
  /** Combines one element into each of a range that follows it. */
  private interface Carry {
    void run(int source, int from, int to);
  }

  private Scans() {}

  private static void scan(int length, Object operator, Blocks.Pass scan, Carry carry) {
    requireNonNull(operator, "operator");
    int count = (int) Ranges.count(0, length, Reduction.blockSize(length));
    Blocks blocks = new Blocks(0, length, count);
    forEachBlock(blocks, 0, operator, scan);
    for (int block = 1; block < count; block++) {
      int end = blocks.start(block + 1);
      carry.run(blocks.start(block) - 1, end - 1, end);
    }
    forEachBlock(blocks, 1, operator, (from, to) -> carry.run(from - 1, from, to - 1));
  }

  private static void forEachBlock(Blocks blocks, int first, Object operator, Blocks.Pass pass) {
    Loop.run(
        first,
        blocks.count() - first,
        Partitioning.AUTOMATIC,
        operator,
        (loops, chunk) -> {
          for (int block = chunk.first, end = chunk.limit; block < end; block++) {
            pass.run(blocks.start(block), blocks.start(block + 1));
          }
        });
  }

  public static void of(int[] array, IntBinaryOperator operator) {
    scan(
        array.length,
        operator,
        (from, to) -> {
          int total = array[from];
          for (int index = from + 1; index < to; index++) {
            total = operator.applyAsInt(total, array[index]);
            array[index] = total;
          }
        },
        (source, from, to) -> {
          int carried = array[source];
          for (int index = from; index < to; index++) {
            array[index] = operator.applyAsInt(carried, array[index]);
          }
        });
  }

  public static void of(long[] array, LongBinaryOperator operator) {
    scan(
        array.length,
        operator,
        (from, to) -> {
          long total = array[from];
          for (int index = from + 1; index < to; index++) {
            total = operator.applyAsLong(total, array[index]);
            array[index] = total;
          }
        },
        (source, from, to) -> {
          long carried = array[source];
          for (int index = from; index < to; index++) {
            array[index] = operator.applyAsLong(carried, array[index]);
          }
        });
  }

  public static void of(double[] array, DoubleBinaryOperator operator) {
    scan(
        array.length,
        operator,
        (from, to) -> {
          double total = array[from];
          for (int index = from + 1; index < to; index++) {
            total = operator.applyAsDouble(total, array[index]);
            array[index] = total;
          }
        },
        (source, from, to) -> {
          double carried = array[source];
          for (int index = from; index < to; index++) {
            array[index] = operator.applyAsDouble(carried, array[index]);
          }
        });
  }

  public static <T extends @Nullable Object> void of(T[] array, BinaryOperator<T> operator) {
    scan(
        array.length,
        operator,
        (from, to) -> {
          T total = array[from];
          for (int index = from + 1; index < to; index++) {
            total = operator.apply(total, array[index]);
            array[index] = total;
          }
        },
        (source, from, to) -> {
          T carried = array[source];
          for (int index = from; index < to; index++) {
            array[index] = operator.apply(carried, array[index]);
          }
        });
  }
}
