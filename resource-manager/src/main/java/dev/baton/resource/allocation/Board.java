package dev.baton.resource.allocation;

import dev.baton.resource.allocation.Holding.State;
import java.util.ArrayList;
import java.util.List;

/** Who holds what, as it will be once the moves made so far in a decision have taken effect. */
final class Board {
  static final int NONE = -1;

  /** A holding, and what this decision has done with it. */
  static final class Seat {
    final int owner;
    final int index;
    final int cpu;
    long age;
    State state;
    boolean reclaimed;

    Seat(int owner, int index, Holding holding) {
      this.owner = owner;
      this.index = index;
      this.cpu = holding.cpu();
      this.age = holding.age();
      this.state = holding.state();
    }

    boolean is(State wanted) {
      return state == wanted && !reclaimed;
    }
  }

  final Machine machine;
  final List<Move> moves = new ArrayList<>();

  /** Every scheduler's holdings as the decision began, scheduler by scheduler. */
  final Seat[] seats;

  /** For each scheduler, where its seats begin; and at the end, their number. */
  final int[] firstSeat;

  // For each scheduler: all that it holds, and the busy and idle cores among those.
  final int[] held;
  final int[] busy;
  final int[] idle;

  // For each CPU: holdings that run there, those of them with an overdue recall, and idle ones.
  final int[] runningOn;
  final int[] overdueOn;
  final int[] idleOn;

  /** For each physical core, how many holdings run on it. */
  final int[] runningOnCore;

  int totalBusy;
  int totalIdle;
  int totalRecalled;
  int totalOverdue;

  Board(Machine machine, List<Demand> demands, List<Standing> standings) {
    this.machine = machine;
    int schedulers = demands.size();
    firstSeat = new int[schedulers + 1];
    for (int i = 0; i < schedulers; i++) {
      firstSeat[i + 1] = firstSeat[i] + demands.get(i).holdings().size();
    }
    seats = new Seat[firstSeat[schedulers]];
    held = new int[schedulers];
    busy = new int[schedulers];
    idle = new int[schedulers];
    runningOn = new int[machine.nodeOf.length];
    overdueOn = new int[runningOn.length];
    idleOn = new int[runningOn.length];
    runningOnCore = new int[machine.coreCount];
    for (int owner = 0; owner < schedulers; owner++) {
      List<Holding> holdings = demands.get(owner).holdings();
      for (int index = 0; index < holdings.size(); index++) {
        Seat seat = new Seat(owner, index, holdings.get(index));
        if (standings.get(owner).protectedTurn()) {
          seat.age = 0; // So that its turn does not seem over, nor its recall overdue.
        }
        seats[firstSeat[owner] + index] = seat;
        count(owner, seat.cpu, seat.state, 1);
        if (seat.state == State.RECALLED && seat.age >= Allocator.GRACE_NANOS) {
          overdueOn[seat.cpu]++;
          totalOverdue++;
        }
      }
    }
  }

  int totalRunning() {
    return totalBusy + totalRecalled;
  }

  void grant(int scheduler, int cpu, boolean overshoot) {
    count(scheduler, cpu, State.BUSY, 1);
    moves.add(
        new Move(overshoot ? Move.Kind.OVERSHOOT : Move.Kind.GRANT, scheduler, cpu, Move.NOBODY));
  }

  /** Reclaims an idle seat, or recalls a busy one. */
  void takeBack(Seat seat, int beneficiary) {
    count(seat.owner, seat.cpu, seat.state, -1);
    if (seat.state == State.IDLE) {
      seat.reclaimed = true;
    } else {
      seat.state = State.RECALLED;
      seat.age = 0;
      count(seat.owner, seat.cpu, State.RECALLED, 1);
    }
    Move.Kind kind = seat.reclaimed ? Move.Kind.RECLAIM : Move.Kind.RECALL;
    moves.add(new Move(kind, seat.owner, seat.index, beneficiary));
  }

  private void count(int owner, int cpu, State state, int change) {
    held[owner] += change;
    if (state == State.IDLE) {
      idle[owner] += change;
      idleOn[cpu] += change;
      totalIdle += change;
      return;
    }
    runningOn[cpu] += change;
    runningOnCore[machine.coreOf[cpu]] += change;
    if (state == State.BUSY) {
      busy[owner] += change;
      totalBusy += change;
    } else {
      totalRecalled += change;
    }
  }
}
