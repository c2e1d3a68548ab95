package dev.baton.resource.allocation;

import java.util.Arrays;

/**
 * Chooses a CPU for a scheduler. In order of importance: the fewest holdings that will go on
 * running there, nearness to the node it asked for, a whole core, a performance core, a node that
 * it already uses or the nearest to that, and a CPU that need not be taken from anyone.
 */
final class Placement {
  private static final int FIELD_LIMIT = (1 << 12) - 1;

  private final Board board;
  private final Machine machine;
  private final int[] heldOnNode;
  private final int[] freeOnNode;
  private final long[] nodeCost;

  Placement(Board board) {
    this.board = board;
    this.machine = board.machine;
    this.heldOnNode = new int[machine.distances.length];
    this.freeOnNode = new int[heldOnNode.length];
    this.nodeCost = new long[heldOnNode.length];
  }

  /** Returns the best CPU that the scheduler may use, vacant or not. */
  int choose(int scheduler, Demand demand) {
    rankNodes(scheduler, demand);
    boolean[] usable = demand.usable();
    int best = Board.NONE;
    long lowest = Long.MAX_VALUE;
    int cpu = machine.firstCpu;
    for (int step = 0; step < usable.length; step++) {
      if (usable[cpu]) {
        long cost = cost(cpu);
        if (cost < lowest) {
          lowest = cost;
          best = cpu;
        }
      }
      cpu = cpu + 1 == usable.length ? 0 : cpu + 1;
    }
    return best;
  }

  /** Packs the criteria into one number, the most important in the highest bits. */
  private long cost(int cpu) {
    long staying = Math.min(board.runningOn[cpu] - board.overdueOn[cpu], Short.MAX_VALUE);
    return staying << 44
        | (board.overdueOn[cpu] > 0 ? 1L << 43 : 0)
        | nodeCost[machine.nodeOf[cpu]]
        | (board.runningOnCore[machine.coreOf[cpu]] > 0 ? 1L << 30 : 0)
        | (machine.efficient[cpu] ? 1L << 29 : 0)
        | (board.idleOn[cpu] > 0 ? 1 : 0);
  }

  private void rankNodes(int scheduler, Demand demand) {
    if (nodeCost.length == 1) {
      return;
    }
    Arrays.fill(heldOnNode, 0);
    int home = Board.NONE;
    for (int i = board.firstSeat[scheduler]; i < board.firstSeat[scheduler + 1]; i++) {
      int node = machine.nodeOf[board.seats[i].cpu];
      heldOnNode[node]++;
      if (home == Board.NONE || heldOnNode[node] > heldOnNode[home]) {
        home = node;
      }
    }
    // A scheduler's first core goes where it has the most room to grow.
    Arrays.fill(freeOnNode, 0);
    for (int cpu = 0; home == Board.NONE && cpu < machine.nodeOf.length; cpu++) {
      if (demand.usable()[cpu] && board.runningOn[cpu] + board.idleOn[cpu] == 0) {
        freeOnNode[machine.nodeOf[cpu]]++;
      }
    }
    for (int node = 0; node < nodeCost.length; node++) {
      long fromWanted = demand.node() < 0 ? 0 : field(machine.distances[demand.node()][node]);
      long fromHome =
          home == Board.NONE
              ? FIELD_LIMIT - field(freeOnNode[node])
              : field(machine.distances[home][node]);
      nodeCost[node] = fromWanted << 31 | (heldOnNode[node] > 0 ? 0 : 1L << 13) | fromHome << 1;
    }
  }

  private static long field(int value) {
    return Math.max(0, Math.min(value, FIELD_LIMIT));
  }
}
