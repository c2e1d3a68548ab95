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

  private static final boolean ASCENDING = false;
  private static final boolean DESCENDING = true;

  private final Sortable sortable;

  Runs(Sortable sortable) {
    this.sortable = sortable;
  }

  /** Makes the runs ascend, and returns zero followed by where each ends. */
  List<Integer> straighten() {
    List<Integer> bounds = new ArrayList<>(List.of(0));
    for (int from = 0; from < sortable.length; ) {
      int ascent = runEnd(from, ASCENDING);
      int end = ascent == sortable.length ? ascent : Math.max(ascent, runEnd(from, DESCENDING));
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
    // The far end tells the direction, so that a first run which does not last is seldom scanned.
    boolean descending = length > 1 && sortable.precedes(sortable.array, length - 1, length - 2);
    boolean whole = sortable.firstBreak(1, length, descending) >= length;
    if (whole && descending) {
      reverse(0, length);
    }
    return whole;
  }

  /** Whether a long array is in order or in reverse wherever one glances at it. */
  boolean seemsAllRuns() {
    for (int glance = 0; glance < GLANCES; glance++) {
      int from = sortable.length / (2 * GLANCES) * (2 * glance + 1);
      int to = from + GLANCE;
      if (sortable.firstBreak(from, to, ASCENDING) < to
          && sortable.firstBreak(from, to, DESCENDING) < to) {
        return false;
      }
    }
    return true;
  }

  private int runEnd(int from, boolean descending) {
    int probed = from + Math.min(PROBE, sortable.length - from);
    int nearby = sortable.firstBreak(from + 1, probed, descending);
    if (nearby < probed) {
      return nearby;
    }
    AtomicInteger end = new AtomicInteger(sortable.length);
    Blocks.of(probed, sortable.length)
        .run(
            (start, stop) -> {
              int index = start < end.get() ? sortable.firstBreak(start, stop, descending) : stop;
              if (index < stop) {
                end.accumulateAndGet(index, Math::min);
              }
            });
    return end.get();
  }

  private void reverse(int from, int to) {
    // The sum may overflow, but no difference from it does.
    Blocks.of(from, from + (to - from) / 2)
        .run((start, stop) -> sortable.mirror(start, stop, from + to - 1));
  }
}
