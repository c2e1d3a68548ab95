package dev.baton.parallel;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** Which CPU, on which node, each of a loop's initial ranges belongs to. */
final class Homes {
  private static final int NOWHERE = Integer.MIN_VALUE;

  private int[] cpus = new int[0];
  private int[] nodes = new int[0];

  /**
   * Chooses a free range for a CPU: its own, else one without a home, else one of its node, else
   * any. A CPU that has no range of its own keeps the one that it gets.
   *
   * @return the range's number, or -1 if none is free
   */
  synchronized int choose(int ranges, IntPredicate free, int cpu, int node) {
    if (cpus.length != ranges) {
      cpus = new int[ranges];
      nodes = new int[ranges];
      Arrays.fill(cpus, NOWHERE);
    }
    int best = -1;
    boolean settled = false;
    for (int range = 0; range < ranges; range++) {
      settled |= cpus[range] == cpu;
      if (free.test(range) && (best < 0 || rank(range, cpu, node) < rank(best, cpu, node))) {
        best = range;
      }
    }
    if (best >= 0 && !settled) {
      cpus[best] = cpu;
      nodes[best] = node;
    }
    return best;
  }

  private int rank(int range, int cpu, int node) {
    if (cpus[range] == cpu) {
      return 0;
    }
    return cpus[range] == NOWHERE ? 1 : nodes[range] == node ? 2 : 3;
  }
}
