package dev.baton.resource.allocation;

import dev.baton.resource.allocation.Board.Seat;
import dev.baton.resource.allocation.Holding.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides between schedulers of different priorities. The higher is granted the lower's core as it
 * is recalled, without waiting for the answer. Until that comes the lower is <em>displaced</em>: it
 * runs only when the kernel lets it, and may hold a lock all the while. So being displaced counts
 * as waiting, and a long wait ends in a protected turn.
 */
final class Precedence {
  private final Board board;
  private final int cores;
  private final Demand[] demands;
  private final Standing[] standings;
  private final int lowest;
  private final int highest;

  Precedence(Board board, int cores, Demand[] demands, Standing[] standings) {
    this.board = board;
    this.cores = cores;
    this.demands = demands;
    this.standings = standings;
    int least = Integer.MAX_VALUE;
    int most = 0;
    for (Demand demand : demands) {
      least = Math.min(least, demand.priority());
      most = Math.max(most, demand.priority());
    }
    lowest = least;
    highest = most;
  }

  /** The highest priority among the schedulers of this decision. */
  int highest() {
    return highest;
  }

  boolean isAboveAny(int scheduler) {
    return demands[scheduler].priority() > lowest;
  }

  /** For each CPU, the highest priority that runs there; null if all schedulers have the same. */
  static int @Nullable [] highestOnEachCpu(List<Demand> demands) {
    boolean mixed = false;
    for (int i = 1; i < demands.size(); i++) {
      mixed |= demands.get(i).priority() != demands.get(0).priority();
    }
    if (!mixed) {
      return null;
    }
    int[] highest = new int[demands.get(0).usable().length];
    for (Demand demand : demands) {
      for (Holding holding : demand.holdings()) {
        if (holding.state() != State.IDLE) {
          highest[holding.cpu()] = Math.max(highest[holding.cpu()], demand.priority());
        }
      }
    }
    return highest;
  }

  /**
   * The seat whose place a scheduler can take at once, if any. One that is already recalled comes
   * first, then one of the lowest priority, then one on the node that is asked for.
   *
   * @param freeCpu whether the scheduler has a CPU to run on, and lacks only room in a quota
   */
  @Nullable Seat seatToDisplaceFor(int scheduler, boolean freeCpu) {
    Demand demand = demands[scheduler];
    int[] stayingOn = board.runningOn.clone();
    int staying = board.totalRunning();
    for (Seat seat : board.seats) {
      if (seat.is(State.RECALLED) && givesWay(seat.owner, scheduler)) {
        stayingOn[seat.cpu]--;
        staying--;
      }
    }
    Seat best = null;
    for (Seat seat : board.seats) {
      int freed = seat.is(State.BUSY) && board.busy[seat.owner] > demands[seat.owner].min() ? 1 : 0;
      if ((freed == 1 || seat.is(State.RECALLED))
          && givesWay(seat.owner, scheduler)
          && staying - freed < cores
          && (freeCpu || (demand.usable()[seat.cpu] && stayingOn[seat.cpu] == freed))
          && (best == null || cost(seat, demand) <= cost(best, demand))) {
        best = seat;
      }
    }
    return best;
  }

  /** The seat to recall so that a displaced scheduler runs again; null if one already has been. */
  @Nullable Seat seatThatDisplaces(int scheduler) {
    Seat found = null;
    for (int own = board.firstSeat[scheduler]; own < board.firstSeat[scheduler + 1]; own++) {
      for (Seat seat : board.seats) {
        if (seat.cpu == board.seats[own].cpu
            && demands[seat.owner].priority() > demands[scheduler].priority()) {
          if (seat.is(State.RECALLED)) {
            return null;
          } else if (seat.is(State.BUSY) && board.busy[seat.owner] > demands[seat.owner].min()) {
            found = seat;
          }
        }
      }
    }
    return found;
  }

  private boolean givesWay(int holder, int scheduler) {
    return demands[holder].priority() < demands[scheduler].priority()
        && !standings[holder].protectedTurn();
  }

  private int cost(Seat seat, Demand demand) {
    int loss = seat.state == State.RECALLED ? 0 : demands[seat.owner].priority();
    return 2 * loss + (board.machine.nodeOf[seat.cpu] == demand.node() ? 0 : 1);
  }
}
