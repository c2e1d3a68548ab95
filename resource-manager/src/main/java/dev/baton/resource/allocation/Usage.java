package dev.baton.resource.allocation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One scheduler's recent past, from which its {@link Standing} follows. CPU time counts only while
 * somebody waits for a core, and fades, so that neither a debt nor a credit outlasts a few seconds.
 */
public final class Usage {
  private static final double FADE_NANOS = 1e9;

  /** A shorter pause is the gap between a release and the next request. */
  private static final long QUIET_NANOS = 1_000_000;

  /** The head start of a scheduler that has been quiet, and how long it counts as fresh. */
  private static final long CREDIT_NANOS = 6_000_000;

  private boolean known;
  private double served;
  private int running;
  private int displaced;
  private boolean mayBeDisplaced;
  private boolean owedTurn;
  private boolean present;
  private boolean waiting;
  private boolean promised;
  private boolean arrived;
  private long updatedAt;
  private long leftAt;
  private long arrivedAt;
  private long waitingSince;
  private long promisedAt;
  private long turnEndsAt;

  /**
   * Brings each scheduler's usage up to {@code now}, and returns their standings.
   *
   * @param contended whether a scheduler has been waiting since the previous update
   */
  public static List<Standing> update(
      List<Usage> usages, List<Demand> demands, boolean contended, long now) {
    double[] leastServed = new double[Thread.MAX_PRIORITY + 1];
    Arrays.fill(leastServed, Double.POSITIVE_INFINITY);
    for (int i = 0; i < usages.size(); i++) {
      Usage usage = usages.get(i);
      usage.charge(demands.get(i).weight(), contended, now);
      if (usage.present && !usage.isFresh(now)) {
        int priority = demands.get(i).priority();
        leastServed[priority] = Math.min(leastServed[priority], usage.served);
      }
    }
    int[] highestOnCpu = Precedence.highestOnEachCpu(demands);
    List<Standing> standings = new ArrayList<>(usages.size());
    for (int i = 0; i < usages.size(); i++) {
      Demand demand = demands.get(i);
      usages.get(i).countDisplaced(demand, highestOnCpu);
      standings.add(usages.get(i).observe(demand, leastServed[demand.priority()], now));
    }
    return standings;
  }

  /**
   * Notes that a core has been recalled for this scheduler.
   *
   * @param fromAbove whether from one of higher priority
   */
  public void promised(long now, boolean fromAbove) {
    owedTurn |= fromAbove;
    promised = true;
    promisedAt = now;
  }

  /** Notes that this scheduler has got a core. */
  public void granted() {
    promised = false;
    waiting = false;
  }

  /** Whether a core has been recalled for this scheduler, which still wants it. */
  public boolean isPromised() {
    return promised;
  }

  /** Whether time must be kept for it, as a higher priority may be running on one of its cores. */
  public boolean mayBeDisplaced() {
    return mayBeDisplaced;
  }

  /** When its present wait for a first core began. */
  public long waitingSince() {
    return waitingSince;
  }

  /**
   * A number that sorts schedulers without a core by how much they have been served. Their records
   * all fade at one rate, so numbers that were taken at different times can be compared.
   */
  public double servedOrder() {
    return Math.log(served) + updatedAt / FADE_NANOS;
  }

  private void charge(int weight, boolean contended, long now) {
    double elapsed = known ? (double) (now - updatedAt) : 0;
    if (contended) {
      served += (running - displaced) * Math.min(elapsed, FADE_NANOS) / weight;
    }
    served *= Math.exp(-elapsed / FADE_NANOS);
    updatedAt = now;
  }

  private void countDisplaced(Demand demand, int @Nullable [] highestOnCpu) {
    displaced = 0;
    mayBeDisplaced = false;
    for (int i = 0; highestOnCpu != null && i < demand.holdings().size(); i++) {
      Holding holding = demand.holdings().get(i);
      if (holding.state() == Holding.State.RECALLED) {
        mayBeDisplaced = true; // An idle core can become busy without a decision.
        displaced += highestOnCpu[holding.cpu()] > demand.priority() ? 1 : 0;
      }
    }
  }

  private Standing observe(Demand demand, double leastServed, long now) {
    running = demand.running();
    boolean wants = demand.want() == Demand.Want.CORE;
    if (!known) {
      known = true;
      leftAt = now - QUIET_NANOS;
      turnEndsAt = now;
    }
    if (!present && (wants || running > 0) && now - leftAt >= QUIET_NANOS) {
      // It joins just ahead of the others. With all that it saved, it could shut them out.
      if (Double.isFinite(leastServed)) {
        served = Math.max(served, leastServed - (double) CREDIT_NANOS / demand.weight());
      }
      arrived = running == 0;
      arrivedAt = now;
    }
    if (present) {
      leftAt = now;
    }
    present = wants || running > 0;
    if (!waiting) {
      waitingSince = now;
    }
    waiting = present && running == displaced;
    if (owedTurn && !waiting) {
      owedTurn = false;
      turnEndsAt = present ? now + Allocator.TURN_NANOS : now;
    }
    promised &= wants;
    return new Standing(
        served,
        isFresh(now),
        waiting ? now - waitingSince : 0,
        promised ? now - promisedAt : -1,
        now - turnEndsAt < 0);
  }

  private boolean isFresh(long now) {
    return arrived && now - arrivedAt < CREDIT_NANOS;
  }
}
