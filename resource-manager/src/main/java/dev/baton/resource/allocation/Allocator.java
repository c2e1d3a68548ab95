package dev.baton.resource.allocation;

import dev.baton.resource.allocation.Board.Seat;
import dev.baton.resource.allocation.Demand.Want;
import dev.baton.resource.allocation.Holding.State;
import java.lang.invoke.MethodHandles;
import java.util.List;

/**
 * Decides who gets which core: a pure function of the machine and the schedulers' demands.
 *
 * <p>It takes back what breaks a limit, and then serves requests in order of urgency: with a core
 * that is vacant ({@link Placement}), with that of a lower priority ({@link Precedence}), or by
 * recalling one ({@link Rivalry}).
 */
public final class Allocator {
  /** For how long a core is safe from a rival that has not been quiet. */
  public static final long TURN_NANOS = 7_000_000;

  /** When a recall counts as unanswered. */
  public static final long GRACE_NANOS = 3_000_000;

  /** The longest wait for a turn, however small the weight, with up to 8 schedulers a core. */
  private static final long PATIENCE_NANOS = 250_000_000;

  private static final int PATIENT_SCHEDULERS_PER_CORE = 8;

  private final int cores;
  private final Demand[] demands;
  private final Standing[] standings;
  private final Board board;
  private final Placement placement;
  private final Rivalry rivalry;
  private final Precedence precedence;

  private Allocator(
      Machine machine,
      int cores,
      List<Demand> demands,
      List<Standing> standings,
      List<Backlog> backlogs) {
    this.cores = cores;
    this.demands = demands.toArray(new Demand[0]);
    this.standings = standings.toArray(new Standing[0]);
    this.board = new Board(machine, demands, standings);
    this.placement = new Placement(board);
    this.precedence = new Precedence(board, cores, this.demands, this.standings);
    this.rivalry = new Rivalry(board, cores, this.demands, this.standings, backlogs);
  }

  /**
   * Returns the moves to make now, with at most one grant for each scheduler.
   *
   * @param cores how many may be busy: the machine's budget, less subscribed threads
   */
  public static List<Move> decide(
      Machine machine,
      int cores,
      List<Demand> demands,
      List<Standing> standings,
      List<Backlog> backlogs) {
    Allocator allocator = new Allocator(machine, cores, demands, standings, backlogs);
    allocator.enforceLimits();
    allocator.enforceBudget();
    allocator.serveRequests();
    allocator.relieveDisplaced();
    allocator.spreadOut();
    return allocator.board.moves;
  }

  /** After how many nanoseconds one of so many waiting schedulers counts as starving. */
  public static long patience(int waiting, int cores) {
    return PATIENCE_NANOS * Math.max(1, waiting / (PATIENT_SCHEDULERS_PER_CORE * cores));
  }

  /** Loads the classes that a decision needs. */
  public static void load() {
    Class<?>[] classes = {
      Seat.class,
      Holding.class,
      State.class,
      Move.class,
      Move.Kind.class,
      Want.class,
      Backlog.class,
      Precedence.class
    };
    try {
      for (Class<?> type : classes) {
        MethodHandles.lookup().ensureInitialized(type);
      }
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  /** Takes back cores that a scheduler may no longer use, or has too many of: idle ones first. */
  private void enforceLimits() {
    for (Seat seat : board.seats) {
      if (seat.state != State.RECALLED && !demands[seat.owner].usable()[seat.cpu]) {
        board.takeBack(seat, Move.NOBODY);
      }
    }
    for (int i = board.seats.length - 1; i >= 0; i--) {
      Seat seat = board.seats[i];
      int max = demands[seat.owner].max();
      if (seat.is(State.IDLE)
          ? board.busy[seat.owner] + board.idle[seat.owner] > max
          : seat.is(State.BUSY) && board.busy[seat.owner] > max) {
        board.takeBack(seat, Move.NOBODY);
      }
    }
  }

  /** Takes back what exceeds the budget. If minimums fill it, the others share one core more. */
  private void enforceBudget() {
    if (board.totalBusy + board.totalIdle <= cores) {
      return;
    }
    int guaranteed = 0;
    for (int scheduler = 0; scheduler < demands.length; scheduler++) {
      guaranteed += Math.min(demands[scheduler].min(), board.busy[scheduler]);
    }
    for (int i = board.seats.length - 1; i >= 0; i--) {
      if (board.seats[i].is(State.IDLE) && board.totalBusy + board.totalIdle > cores) {
        board.takeBack(board.seats[i], Move.NOBODY);
      }
    }
    while (board.totalBusy > Math.max(cores, guaranteed + 1)) {
      Seat seat = rivalry.richestSeat(null);
      if (seat == null) {
        return;
      }
      board.takeBack(seat, Move.NOBODY);
    }
  }

  private void serveRequests() {
    int[] queue = new int[demands.length];
    int length = 0;
    for (int scheduler = 0; scheduler < demands.length; scheduler++) {
      if (demands[scheduler].want() != Want.NOTHING) {
        int place = length++;
        for (; place > 0 && comesBefore(scheduler, queue[place - 1]); place--) {
          queue[place] = queue[place - 1];
        }
        queue[place] = scheduler;
      }
    }
    for (int place = 0; place < length; place++) {
      int scheduler = queue[place];
      if (demands[scheduler].want() == Want.SPARE_CORE) {
        offerSpareCore(scheduler);
      } else if (board.held[scheduler] < demands[scheduler].max()) {
        serve(scheduler);
      }
    }
  }

  private boolean comesBefore(int a, int b) {
    int difference = rank(a) != rank(b) ? rank(a) - rank(b) : urgency(a) - urgency(b);
    return difference != 0 ? difference > 0 : standings[a].served() < standings[b].served();
  }

  /** A minimum and the bound on waiting hold against any priority. */
  private int rank(int scheduler) {
    if (demands[scheduler].want() == Want.SPARE_CORE) {
      return 0;
    }
    return isBelowMinimum(scheduler) || rivalry.isStarving(scheduler)
        ? precedence.highest()
        : demands[scheduler].priority();
  }

  private int urgency(int scheduler) {
    if (isBelowMinimum(scheduler)) {
      return 4;
    } else if (standings[scheduler].isPromised()) {
      return standings[scheduler].fresh() ? 4 : 3;
    }
    return rivalry.isStarving(scheduler) ? 2 : 1;
  }

  private void offerSpareCore(int scheduler) {
    Demand demand = demands[scheduler];
    int cpu = placement.choose(scheduler, demand);
    if (demand.node() >= 0 && board.machine.nodeOf[cpu] != demand.node()) {
      return;
    }
    boolean full = board.held[scheduler] >= demand.max();
    if (!isVacant(cpu)) {
      if (!full && isBelowMinimum(scheduler) && board.idle[scheduler] == 0) {
        grantMinimum(scheduler, cpu);
      } else if (!full && board.idle[scheduler] == 0) {
        tryDisplace(scheduler);
      }
      return;
    }
    // At its maximum, a scheduler can still trade an idle core for one where its work is.
    for (int i = board.firstSeat[scheduler]; full && i < board.firstSeat[scheduler + 1]; i++) {
      if (demand.node() >= 0 && board.seats[i].is(State.IDLE)) {
        board.takeBack(board.seats[i], scheduler);
        full = board.held[scheduler] >= demand.max();
      }
    }
    if (!full) {
      occupy(scheduler, cpu, false);
    }
  }

  private void serve(int scheduler) {
    Standing standing = standings[scheduler];
    boolean stranded = board.held[scheduler] == 0;
    int cpu = Board.NONE;
    if (board.totalRunning() - board.totalOverdue < cores) {
      cpu = placement.choose(scheduler, demands[scheduler]);
      if (isVacant(cpu)) {
        occupy(scheduler, cpu, false);
        return;
      }
    }
    if (tryDisplace(scheduler)) {
      return;
    }
    if (isBelowMinimum(scheduler)) {
      grantMinimum(scheduler, placement.choose(scheduler, demands[scheduler]));
    } else if (stranded && cpu != Board.NONE && board.runningOn[cpu] == board.overdueOn[cpu]) {
      occupy(scheduler, cpu, true);
    } else if (stranded && standing.waited() >= GRACE_NANOS && rivalry.isShutOut(scheduler)) {
      occupy(scheduler, placement.choose(scheduler, demands[scheduler]), true);
    } else if (!standing.isPromised() || standing.promisedFor() >= GRACE_NANOS) {
      Seat seat = rivalry.seatToRecallFor(scheduler);
      if (seat != null) {
        board.takeBack(seat, scheduler);
      }
    }
  }

  /** Takes the place of a lower priority, and returns whether there was one to take. */
  private boolean tryDisplace(int scheduler) {
    if (!precedence.isAboveAny(scheduler)) {
      return false;
    }
    int cpu = placement.choose(scheduler, demands[scheduler]);
    boolean cpuIsFree = board.runningOn[cpu] == 0;
    Seat seat = precedence.seatToDisplaceFor(scheduler, cpuIsFree);
    if (seat == null) {
      return false;
    }
    if (seat.is(State.BUSY)) {
      board.takeBack(seat, Move.NOBODY);
    }
    occupy(scheduler, cpuIsFree ? cpu : seat.cpu, !isBelowMinimum(scheduler));
    return true;
  }

  /** Recalls a core for each scheduler that has been displaced for as long as any may wait. */
  private void relieveDisplaced() {
    for (int scheduler = 0; scheduler < demands.length; scheduler++) {
      Seat seat = rivalry.isStarving(scheduler) ? precedence.seatThatDisplaces(scheduler) : null;
      if (seat != null) {
        board.takeBack(seat, scheduler);
      }
    }
  }

  /** A minimum does not wait for a recall to be answered. */
  private void grantMinimum(int scheduler, int leastUsedCpu) {
    boolean cpuIsFree = board.runningOn[leastUsedCpu] == 0;
    Seat seat = rivalry.richestSeat(cpuIsFree ? null : demands[scheduler].usable());
    if (seat != null) {
      board.takeBack(seat, Move.NOBODY);
    }
    occupy(scheduler, seat == null || cpuIsFree ? leastUsedCpu : seat.cpu, false);
  }

  private boolean isVacant(int cpu) {
    return board.runningOn[cpu] == 0 && board.totalRunning() < cores;
  }

  /**
   * Grants a CPU, and reclaims the idle cores that could otherwise be resumed beyond the budget.
   */
  private void occupy(int scheduler, int cpu, boolean overshoot) {
    for (int i = 0; board.idleOn[cpu] > 0 && i < board.seats.length; i++) {
      if (board.seats[i].cpu == cpu && board.seats[i].is(State.IDLE)) {
        board.takeBack(board.seats[i], scheduler);
      }
    }
    for (int i = board.seats.length - 1; i >= 0 && board.totalIdle > 0; i--) {
      if (board.totalRunning() + board.totalIdle < cores) {
        break;
      } else if (board.seats[i].is(State.IDLE)) {
        board.takeBack(board.seats[i], scheduler);
      }
    }
    board.grant(scheduler, cpu, overshoot);
  }

  /** Recalls one of two busy holdings that share a CPU while another is unused. */
  private void spreadOut() {
    if (!board.moves.isEmpty() || board.totalRecalled > 0 || board.totalBusy > cores) {
      return;
    }
    for (Seat seat : board.seats) {
      if (seat.is(State.BUSY) && board.runningOn[seat.cpu] > 1 && seat.age >= TURN_NANOS) {
        if (board.runningOn[placement.choose(seat.owner, demands[seat.owner])] == 0) {
          board.takeBack(seat, Move.NOBODY);
          return;
        }
      }
    }
  }

  private boolean isBelowMinimum(int scheduler) {
    return board.held[scheduler] < demands[scheduler].min();
  }
}
