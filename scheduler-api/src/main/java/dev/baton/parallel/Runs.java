package dev.baton.parallel;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds the long stretches that an array begins with which are in order, or in reverse. */
final class Runs {
  /** A run must be this fraction of the array, or merging would cost more than sorting it saves. */
  private static final int MOST_RUNS = 16;

  /** Looking this far without help settles most input, and wakes nobody. */
  private static final int PROBE = 1 << 10;

  private static final int GLANCES = 8;
  private static final int GLANCE = 16;

  private enum Direction {
    ASCENDING,
    DESCENDING,
    STRICTLY_DESCENDING
  }

  private final Sortable sortable;

  Runs(Sortable sortable) {
    this.sortable = sortable;
  }

  /** Makes the runs ascend, and returns zero followed by where each ends. */
  List<Integer> straighten() {
    Direction reversed =
        sortable.hasDistinctEquals() ? Direction.STRICTLY_DESCENDING : Direction.DESCENDING;
    List<Integer> bounds = new ArrayList<>(List.of(0));
    for (int from = 0; from < sortable.length; ) {
      int ascent = runEnd(from, Direction.ASCENDING);
      int end = ascent == sortable.length ? ascent : Math.max(ascent, runEnd(from, reversed));
      if (end - from < sortable.length / MOST_RUNS) {
        break;
      }
      if (end > ascent) {
        reverse(from, end);
      }
      bounds.add(end);
      from = end;
    }
    return bounds;
  }

  /** Sorts a short array if it is a single run, and returns whether it was. */
  boolean straightenWhole() {
    int length = sortable.length;
    if (firstBreak(1, length, Direction.ASCENDING) >= length) {
      return true;
    }
    boolean reversed = firstBreak(1, length, Direction.STRICTLY_DESCENDING) == length;
    if (reversed) {
      reverse(0, length);
    }
    return reversed;
  }

  /** Whether a long array is in order or in reverse wherever one glances at it. */
  boolean seemsAllRuns() {
    for (int glance = 0; glance < GLANCES; glance++) {
      int from = sortable.length / (2 * GLANCES) * (2 * glance + 1);
      int to = from + GLANCE;
      if (firstBreak(from, to, Direction.ASCENDING) < to
          && firstBreak(from, to, Direction.DESCENDING) < to) {
        return false;
      }
    }
    return true;
  }

  private int runEnd(int from, Direction direction) {
    int probed = from + Math.min(PROBE, sortable.length - from);
    int nearby = firstBreak(from + 1, probed, direction);
    if (nearby < probed) {
      return nearby;
    }
    AtomicInteger end = new AtomicInteger(sortable.length);
    Blocks.of(probed, sortable.length)
        .run(
            (start, stop) -> {
              int index = start < end.get() ? firstBreak(start, stop, direction) : stop;
              if (index < stop) {
                end.accumulateAndGet(index, Math::min);
              }
            });
    return end.get();
  }

  /** The first index in a range whose element does not continue the run, or the range's end. */
  private int firstBreak(int from, int to, Direction direction) {
    Object array = sortable.array;
    int index = from;
    if (direction == Direction.ASCENDING) {
      while (index < to && !sortable.precedes(array, index, index - 1)) {
        index++;
      }
    } else if (direction == Direction.DESCENDING) {
      while (index < to && !sortable.precedes(array, index - 1, index)) {
        index++;
      }
    } else {
      while (index < to && sortable.precedes(array, index, index - 1)) {
        index++;
      }
    }
    return index;
  }

  private void reverse(int from, int to) {
    Blocks.of(0, (to - from) / 2)
        .run(
            (start, stop) -> {
              for (int offset = start; offset < stop; offset++) {
                sortable.swap(from + offset, to - 1 - offset);
              }
            });
  }
}
