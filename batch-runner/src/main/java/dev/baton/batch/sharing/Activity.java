package dev.baton.batch.sharing;

import dev.baton.batch.placement.Placement;
import dev.baton.batch.system.Host;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Measures, period by period, what processes other than a runner's own jobs do on its CPUs. Not
 * thread-safe.
 */
public final class Activity {
  /** Two processes that compete for a CPU each get half of it. */
  private static final double BUSY_SHARE = 1 / 3.0;

  private static final double IDLE_SHARE = 0.25;
  private static final long FIRST_LOOK_NANOS = 40_000_000;
  private static final long SHORTEST_PERIOD_NANOS = 300_000_000;

  /**
   * For so many periods, about four seconds, other runners' CPUs must be idle to count as unused.
   */
  private static final int PERIODS_TO_BORROW = 8;

  private static final int PERIODS_TO_UNPIN = 3;

  private final BitSet cpus;
  private final double[] ownMillis;

  /** For each CPU, in how many periods on end a job competed for it while another was idle. */
  private final int[] crowdedPeriods;

  private final Deque<Integer> unused = new ArrayDeque<>();
  private double ownFloatingMillis;
  private CpuTimes start;
  private long period = nextPeriod();
  private BitSet busy = new BitSet();

  Activity(BitSet cpus, CpuTimes start) {
    this.cpus = cpus;
    this.start = start;
    ownMillis = new double[cpus.length()];
    crowdedPeriods = new int[cpus.length()];
  }

  /**
   * Starts to measure.
   *
   * @param looksFirst whether to find out at once which CPUs are busy, if any is
   */
  public static Activity on(BitSet cpus, boolean looksFirst) {
    Activity activity = new Activity(cpus, CpuTimes.read());
    if (looksFirst && Host.load() >= 1) {
      activity.start = CpuTimes.read();
      LockSupport.parkNanos(FIRST_LOOK_NANOS);
      activity.endPeriod(0);
    }
    return activity;
  }

  /** It varies, so that two runners that shun each other do not move in step. */
  private static long nextPeriod() {
    return ThreadLocalRandom.current().nextLong(SHORTEST_PERIOD_NANOS, 2 * SHORTEST_PERIOD_NANOS);
  }

  /** Counts CPU time as the runner's own. */
  public void credit(Placement placement, long millis) {
    if (!placement.pinned()) {
      ownFloatingMillis += millis;
      return;
    }
    for (int cpu : placement.cpus()) {
      ownMillis[cpu] += (double) millis / placement.cpus().size();
    }
  }

  public boolean isPeriodOver() {
    return System.nanoTime() - start.nanos() >= period;
  }

  /** Ends a period in which other runners held so many of the CPUs. */
  public void endPeriod(long heldByPeers) {
    endPeriod(CpuTimes.read(), heldByPeers);
  }

  void endPeriod(CpuTimes end, long heldByPeers) {
    double millis = (end.nanos() - start.nanos()) / 1e6;
    double othersTotal = -ownFloatingMillis / millis;
    boolean anyIdle = false;
    BitSet nowBusy = new BitSet();
    for (int cpu = cpus.nextSetBit(0); cpu >= 0; cpu = cpus.nextSetBit(cpu + 1)) {
      double all = end.busyShare(cpu, start);
      double others = all - ownMillis[cpu] / millis;
      nowBusy.set(cpu, others > BUSY_SHARE);
      anyIdle |= all < IDLE_SHARE;
      othersTotal += others;
    }
    for (int cpu = 0; cpu < crowdedPeriods.length; cpu++) {
      boolean crowded = anyIdle && nowBusy.get(cpu) && ownMillis[cpu] / millis > IDLE_SHARE;
      crowdedPeriods[cpu] = crowded ? crowdedPeriods[cpu] + 1 : 0;
    }
    busy = nowBusy;
    unused.add((int) Math.max(0, heldByPeers - Math.ceil(Math.max(0, othersTotal - IDLE_SHARE))));
    if (unused.size() > PERIODS_TO_BORROW) {
      unused.remove();
    }
    Arrays.fill(ownMillis, 0);
    ownFloatingMillis = 0;
    start = end;
    period = nextPeriod();
  }

  /** The CPUs that others used in the last period. */
  public BitSet busy() {
    return busy;
  }

  /** Whether a job has long had to share one of these CPUs with others, though another is idle. */
  public boolean isCrowded(List<Integer> some) {
    return some.stream().anyMatch(cpu -> crowdedPeriods[cpu] >= PERIODS_TO_UNPIN);
  }

  /** How many CPUs other runners have held for a while without using them. */
  public int unusedCpus() {
    return unused.size() < PERIODS_TO_BORROW ? 0 : Collections.min(unused);
  }
}
