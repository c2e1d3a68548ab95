package dev.baton.benchmarks.timers;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * One thread's time to schedule a timeout and cancel one, with 100,000 pending. Each batch ends by
 * waiting for a timer with no delay, so the consumer has to have caught up.
 */
public class CancelBenchmark extends Defaults {
  private static final int PAIRS = 500_000;
  private static final long TIMEOUT_NANOS = TimeUnit.HOURS.toNanos(1);

  /** Which timeout is cancelled. */
  public enum Victim {
    /** The one just scheduled, as around a call that returns in time. */
    NEWEST,
    /** The thread's oldest, as with requests that are answered in order. */
    OLDEST
  }

  @Param({"BATON", "FORK_JOIN", "NETTY", "JDK_ONE_THREAD"})
  public TimerKind kind;

  @Param public Victim victim;

  @Param("100000")
  public int pending;

  private TimerKind.Service timers;

  @Setup
  public void create() {
    timers = kind.create();
  }

  @TearDown
  public void close() {
    timers.close();
  }

  /** One thread's share of the pending timeouts. */
  @State(Scope.Thread)
  public static class Window {
    Object[] timeouts;
    int oldest;

    @Setup
    public void fill(CancelBenchmark benchmark, BenchmarkParams run) {
      timeouts = new Object[benchmark.pending / run.getThreads()];
      for (int index = 0; index < timeouts.length; index++) {
        timeouts[index] = benchmark.timers.schedule(Defaults::nothing, TIMEOUT_NANOS);
      }
    }
  }

  @Benchmark
  @OperationsPerInvocation(PAIRS)
  public void oneThread(Window window) throws InterruptedException {
    Object[] timeouts = window.timeouts;
    int oldest = window.oldest;
    for (int pair = 0; pair < PAIRS; pair++) {
      Object timeout = timers.schedule(Defaults::nothing, TIMEOUT_NANOS);
      if (victim == Victim.NEWEST) {
        timers.cancel(timeout);
      } else {
        timers.cancel(timeouts[oldest]);
        timeouts[oldest] = timeout;
        oldest = oldest + 1 == timeouts.length ? 0 : oldest + 1;
      }
    }
    window.oldest = oldest;
    CountDownLatch caughtUp = new CountDownLatch(1);
    timers.schedule(caughtUp::countDown, 0);
    caughtUp.await();
  }

  @Benchmark
  @Threads(2)
  @OperationsPerInvocation(PAIRS)
  public void twoThreads(Window window) throws InterruptedException {
    oneThread(window);
  }
}
