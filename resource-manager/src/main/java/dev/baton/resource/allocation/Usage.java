package dev.baton.resource.allocation;

import java.util.ArrayList;
import java.util.List;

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
  private boolean present;
  private boolean waiting;
  private boolean promised;
  private boolean arrived;
  private long updatedAt;
  private long leftAt;
  private long arrivedAt;
  private long waitingSince;
  private long promisedAt;

  /**
   * Brings each scheduler's usage up to {@code now}, and returns their standings.
   *
   * @param contended whether a scheduler has been waiting since the previous update
   */
  public static List<Standing> update(
      List<Usage> usages, List<Demand> demands, boolean contended, long now) {
    double leastServed = Double.POSITIVE_INFINITY;
    for (int i = 0; i < usages.size(); i++) {
      Usage usage = usages.get(i);
      usage.charge(demands.get(i).weight(), contended, now);
      if (usage.present && !usage.isFresh(now)) {
        leastServed = Math.min(leastServed, usage.served);
      }
    }
    List<Standing> standings = new ArrayList<>(usages.size());
    for (int i = 0; i < usages.size(); i++) {
      standings.add(usages.get(i).observe(demands.get(i), leastServed, now));
    }
    return standings;
  }

  /** Notes that a core has been recalled for this scheduler. */
  public void promised(long now) {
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
      served += running * Math.min(elapsed, FADE_NANOS) / weight;
    }
    served *= Math.exp(-elapsed / FADE_NANOS);
    updatedAt = now;
  }

  private Standing observe(Demand demand, double leastServed, long now) {
    running = demand.running();
    boolean wants = demand.want() == Demand.Want.CORE;
    if (!known) {
      known = true;
      leftAt = now - QUIET_NANOS;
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
    waiting = wants && running == 0;
    promised &= wants;
    return new Standing(
        served, isFresh(now), waiting ? now - waitingSince : 0, promised ? now - promisedAt : -1);
  }

  private boolean isFresh(long now) {
    return arrived && now - arrivedAt < CREDIT_NANOS;
  }
}
