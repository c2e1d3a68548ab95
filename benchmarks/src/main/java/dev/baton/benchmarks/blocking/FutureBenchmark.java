package dev.baton.benchmarks.blocking;

import dev.baton.Scheduler;
import dev.baton.benchmarks.Measured;
import dev.baton.policy.SchedulerPolicy;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A task submits another and waits for it. The JDK's pool has a thread for each of the two. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
public class FutureBenchmark extends Measured {
  private static final int ROUND_TRIPS = 1_000;

  @Param({"BATON", "JDK"})
  String pool;

  /** How many tasks do so at once. With two, no core is free. */
  @Param({"1", "2"})
  int waiters;

  private ExecutorService executor;

  @Setup
  public void open() {
    executor =
        pool.equals("BATON")
            ? Scheduler.create(SchedulerPolicy.builder().maxConcurrency(2).build())
            : Executors.newFixedThreadPool(2 * waiters);
  }

  @TearDown
  public void close() {
    executor.shutdown();
  }

  @Benchmark
  @OperationsPerInvocation(ROUND_TRIPS)
  public List<Future<Integer>> submitAndGet() throws InterruptedException {
    Callable<Integer> waiter =
        () -> {
          int sum = 0;
          for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            sum += executor.submit(() -> 1).get();
          }
          return sum;
        };
    return executor.invokeAll(Collections.nCopies(waiters, waiter));
  }
}
