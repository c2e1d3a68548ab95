package dev.baton.benchmarks.sharing;

import dev.baton.Parallel;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.GroupPolicy;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;

/**
 * Measures how the groups of one scheduler share it: the time that two floods get, and how long a
 * quiet group's task waits beside a flood. The first round is discarded.
 *
 * <p>Argument: the number of rounds (3).
 */
@SuppressWarnings("FutureReturnValueIgnored") // A flood has no result.
public final class TenantReport {
  private static final long MICROSECOND = 1_000;
  private static final long SETTLE_MILLIS = 30;
  private static final long MEASURE_MILLIS = 300;
  private static final int REQUESTS = 100;

  private static final List<SchedulerPolicy> POLICIES =
      List.of(
          SchedulerPolicy.builder().name("default").build(),
          SchedulerPolicy.builder().name("FAIR").protocol(SchedulingProtocol.FAIR).build(),
          SchedulerPolicy.builder().name("maxInFlight(4)").maxInFlight(4).build());

  /** How a group keeps busy, in steps of a given length, until it is cancelled. */
  private enum Load {
    BACKLOG,
    CHAINS,
    LOOPS;

    void start(Scheduler scheduler, ScheduleGroup group, Runnable step) {
      for (int task = 0; task < (this == BACKLOG ? 10_000 : this == CHAINS ? 16 : 2); task++) {
        switch (this) {
          case BACKLOG -> group.execute(step);
          case CHAINS -> group.execute(() -> chain(scheduler, step));
          case LOOPS -> group.submit(() -> Parallel.forRange(0, 1_000_000, index -> step.run()));
        }
      }
    }

    private static void chain(Scheduler scheduler, Runnable step) {
      step.run();
      try {
        scheduler.execute(() -> chain(scheduler, step));
      } catch (RejectedExecutionException cancelled) {
        // The measurement is over.
      }
    }
  }

  private TenantReport() {}

  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 3;
    System.out.println(
        "| Policy | Load | 3:1, the heavier's steps shorter | longer | Quiet median, ms | p99 |");
    for (SchedulerPolicy policy : POLICIES) {
      for (Load load : Load.values()) {
        ratioOfTimes(policy, load, 100, 1_000);
        List<Double> shorter = new ArrayList<>();
        List<Double> longer = new ArrayList<>();
        List<Double> waits = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
          shorter.add(ratioOfTimes(policy, load, 100, 1_000));
          longer.add(ratioOfTimes(policy, load, 1_000, 100));
          waits.addAll(quietWaits(policy, load));
        }
        System.out.printf(
            "| %s | %s | %.2f | %.2f | %.1f | %.1f |%n",
            policy.name(),
            load,
            SharingReport.quantile(shorter, 0.5),
            SharingReport.quantile(longer, 0.5),
            SharingReport.quantile(waits, 0.5),
            SharingReport.quantile(waits, 0.99));
      }
    }
  }

  /** The steps time themselves, so the figure does not rest on the scheduler's own meters. */
  private static Runnable step(long micros, LongAdder total) {
    return () -> {
      long start = System.nanoTime();
      long spent;
      do {
        spent = System.nanoTime() - start;
      } while (spent < micros * MICROSECOND);
      total.add(spent);
    };
  }

  private static double ratioOfTimes(
      SchedulerPolicy policy, Load load, long heavyMicros, long lightMicros)
      throws InterruptedException {
    try (Scheduler scheduler = Scheduler.create(policy)) {
      ScheduleGroup heavy = scheduler.createGroup(GroupPolicy.named("heavy").weight(3));
      ScheduleGroup light = scheduler.createGroup(GroupPolicy.named("light"));
      LongAdder heavyNanos = new LongAdder();
      LongAdder lightNanos = new LongAdder();
      load.start(scheduler, heavy, step(heavyMicros, heavyNanos));
      load.start(scheduler, light, step(lightMicros, lightNanos));
      Thread.sleep(SETTLE_MILLIS);
      long heavyBefore = heavyNanos.sum();
      long lightBefore = lightNanos.sum();
      Thread.sleep(MEASURE_MILLIS);
      double ratio = (double) (heavyNanos.sum() - heavyBefore) / (lightNanos.sum() - lightBefore);
      heavy.cancel();
      light.cancel();
      return ratio;
    }
  }

  /** From submission to start, in milliseconds, beside steps of one. */
  private static List<Double> quietWaits(SchedulerPolicy policy, Load load)
      throws InterruptedException, ExecutionException {
    try (Scheduler scheduler = Scheduler.create(policy)) {
      ScheduleGroup noisy = scheduler.createGroup(GroupPolicy.named("noisy"));
      ScheduleGroup quiet = scheduler.createGroup(GroupPolicy.named("quiet"));
      load.start(scheduler, noisy, step(1_000, new LongAdder()));
      List<Double> millis = new ArrayList<>();
      for (int request = 0; request < REQUESTS; request++) {
        Thread.sleep(1 + request % 3);
        long start = System.nanoTime();
        millis.add((quiet.submit(System::nanoTime).get() - start) / 1e6);
      }
      noisy.cancel();
      return millis;
    }
  }
}
