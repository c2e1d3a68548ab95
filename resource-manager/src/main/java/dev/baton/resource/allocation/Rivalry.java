package dev.baton.resource.allocation;

import static dev.baton.resource.allocation.Allocator.GRACE_NANOS;
import static dev.baton.resource.allocation.Allocator.TURN_NANOS;

import dev.baton.resource.allocation.Board.Seat;
import dev.baton.resource.allocation.Holding.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses whose busy core is recalled. A scheduler's wealth is its cores for each unit of weight.
 *
 * <p>Cores are first divided in space: one moves to a poorer scheduler as long as that does not
 * make it the richer. What cannot be divided evenly is shared in time: it goes, a turn at a time,
 * to whoever has been served least. So most cores of a large machine stay put, while on a small one
 * schedulers take turns. Schedulers are compared in pairs, and not with a share of the whole, so
 * that weights also hold among those confined to some nodes. Weights count only within a priority.
 */
final class Rivalry {
  private final Board board;
  private final int cores;
  private final Demand[] demands;
  private final Standing[] standings;
  private final List<Backlog> backlogs;
  private final long patience;

  // Totals over the peers of the scheduler being served.
  private long peersCores;
  private long peersWeight;

  Rivalry(Board board, int cores, Demand[] demands, Standing[] standings, List<Backlog> backlogs) {
    this.board = board;
    this.cores = cores;
    this.demands = demands;
    this.standings = standings;
    this.backlogs = backlogs;
    int waiting = 0;
    for (int i = 0; i < backlogs.size(); i++) {
      waiting += backlogs.get(i).count();
    }
    for (Demand demand : demands) {
      waiting += demand.want() == Demand.Want.CORE ? 1 : 0;
    }
    this.patience = Allocator.patience(waiting, cores);
  }

  /** The busy core that should go to a scheduler now, if any. */
  @Nullable Seat seatToRecallFor(int scheduler) {
    peersCores = 0;
    peersWeight = 0;
    for (int i = 0; i < backlogs.size(); i++) {
      Backlog backlog = backlogs.get(i);
      peersWeight += isLike(scheduler, backlog.usable(), backlog.priority()) ? backlog.weight() : 0;
    }
    for (int other = 0; other < demands.length; other++) {
      if (arePeers(scheduler, other)) {
        peersCores += board.held[other];
        peersWeight += demands[other].weight();
      }
    }
    Seat best = null;
    for (int rival = 0; rival < demands.length; rival++) {
      if (rival == scheduler
          || board.busy[rival] <= demands[rival].min()
          || !outranks(scheduler, rival)
          || (best != null && !yieldsBefore(scheduler, rival, best.owner))) {
        continue;
      }
      // A higher priority that pauses and goes on may never complete a turn.
      boolean atOnce =
          jumpsAhead(scheduler, rival) || demands[rival].priority() > demands[scheduler].priority();
      Seat seat = seatOf(rival, scheduler, atOnce ? 0 : TURN_NANOS);
      best = seat == null ? best : seat;
    }
    return best;
  }

  private boolean outranks(int scheduler, int rival) {
    int lead = demands[scheduler].priority() - demands[rival].priority();
    if (lead != 0) {
      return lead > 0 || isStarving(scheduler);
    }
    return isOwedBy(scheduler, rival)
        || jumpsAhead(scheduler, rival)
        || isStarving(scheduler)
        || (standings[scheduler].served() < standings[rival].served()
            && straddleTheAverage(scheduler, rival));
  }

  /** Keeps turns to the one core by which a share is rounded up or down. */
  private boolean straddleTheAverage(int scheduler, int rival) {
    boolean counted = arePeers(scheduler, rival);
    double average =
        (double) (peersCores + (counted ? 0 : board.held[rival]))
            / (double) (peersWeight + (counted ? 0 : demands[rival].weight()));
    return wealth(scheduler, 0) < average && average < wealth(rival, 0);
  }

  /** Whether the other wants more of the very same CPUs, and holds what it has by weight alone. */
  private boolean arePeers(int scheduler, int other) {
    Demand demand = demands[other];
    return other == scheduler
        || (demand.want() == Demand.Want.CORE
            && isLike(scheduler, demand.usable(), demand.priority())
            && board.held[other] < demand.max()
            && (demand.min() == 0 || board.held[other] > demand.min()));
  }

  private boolean isLike(int scheduler, boolean[] usable, int priority) {
    return usable == demands[scheduler].usable() && priority == demands[scheduler].priority();
  }

  /** Whether a scheduler would be no richer than its rival even after taking a core from it. */
  private boolean isOwedBy(int scheduler, int rival) {
    return wealth(scheduler, 1) <= wealth(rival, -1);
  }

  private boolean jumpsAhead(int scheduler, int rival) {
    int lead = demands[scheduler].priority() - demands[rival].priority();
    if (lead != 0) {
      return lead > 0 && !standings[rival].protectedTurn();
    }
    return standings[scheduler].fresh()
        && standings[scheduler].served() <= standings[rival].served()
        && (!standings[rival].fresh() || isOwedBy(scheduler, rival));
  }

  private boolean yieldsBefore(int scheduler, int a, int b) {
    if (demands[a].priority() != demands[b].priority()) {
      return demands[a].priority() < demands[b].priority();
    }
    boolean owedByA = isOwedBy(scheduler, a);
    if (owedByA != isOwedBy(scheduler, b)) {
      return owedByA;
    }
    return owedByA ? wealth(a, -1) > wealth(b, -1) : standings[a].served() > standings[b].served();
  }

  /** The rival's busy core that suits a scheduler best: on its node, and the latest gained. */
  private @Nullable Seat seatOf(int rival, int scheduler, long leastAge) {
    Demand demand = demands[scheduler];
    int node = demand.node();
    if (node < 0 && !demand.holdings().isEmpty()) {
      node = board.machine.nodeOf[demand.holdings().get(0).cpu()];
    }
    Seat best = null;
    for (int i = board.firstSeat[rival + 1] - 1; i >= board.firstSeat[rival]; i--) {
      Seat seat = board.seats[i];
      if (seat.is(State.BUSY) && seat.age >= leastAge && wouldHelp(seat, demand)) {
        if (node < 0 || board.machine.nodeOf[seat.cpu] == node) {
          return seat;
        }
        best = best == null ? seat : best;
      }
    }
    return best;
  }

  /** Under a quota a core is only a count, so one on any node makes room on a free CPU. */
  private boolean wouldHelp(Seat seat, Demand demand) {
    boolean[] usable = demand.usable();
    if (usable[seat.cpu]) {
      return true;
    }
    for (int cpu = 0; cores < usable.length && cpu < usable.length; cpu++) {
      if (usable[cpu] && board.runningOn[cpu] == 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether minimums and unanswered recalls hold every core that could serve a scheduler. */
  boolean isShutOut(int scheduler) {
    for (Seat seat : board.seats) {
      boolean willMove =
          seat.state == State.RECALLED
              ? seat.age < GRACE_NANOS
              : seat.is(State.BUSY) && board.busy[seat.owner] > demands[seat.owner].min();
      if (willMove && wouldHelp(seat, demands[scheduler])) {
        return false;
      }
    }
    for (Move move : board.moves) {
      if (move.kind() == Move.Kind.OVERSHOOT) {
        return false;
      }
    }
    return true;
  }

  /**
   * The last busy core, among the given CPUs, of whoever has the lowest priority and would be
   * richest without it.
   */
  @Nullable Seat richestSeat(boolean @Nullable [] cpus) {
    Seat best = null;
    for (Seat seat : board.seats) {
      if (seat.is(State.BUSY)
          && board.busy[seat.owner] > demands[seat.owner].min()
          && (cpus == null || cpus[seat.cpu])
          && (best == null || isNoNeedier(seat.owner, best.owner))) {
        best = seat;
      }
    }
    return best;
  }

  private boolean isNoNeedier(int a, int b) {
    int lead = demands[a].priority() - demands[b].priority();
    return lead != 0 ? lead < 0 : wealth(a, -1) >= wealth(b, -1);
  }

  /** Busy cores for each unit of weight, after a change in their number. */
  private double wealth(int scheduler, int change) {
    return (double) (board.busy[scheduler] + change) / demands[scheduler].weight();
  }

  boolean isStarving(int scheduler) {
    return standings[scheduler].waited() >= patience;
  }
}
