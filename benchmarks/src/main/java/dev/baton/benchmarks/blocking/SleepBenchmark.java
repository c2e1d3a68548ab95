package dev.baton.benchmarks.blocking;

import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Scheduler;
import dev.baton.benchmarks.Measured;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** 200 tasks that each sleep 20 ms, on two workers. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 80)
@Measurement(iterations = 30)
@Fork(jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
public class SleepBenchmark extends Measured {
  private static final int TASKS = 200;
  private static final int WORKERS = 2;

  /** Whether each run has new pools, which have to start their threads. */
  @Param({"false", "true"})
  boolean cold;

  private Scheduler baton;
  private ForkJoinPool forkJoin;

  @Setup
  public void open() {
    baton = Scheduler.create(SchedulerPolicy.builder().maxConcurrency(WORKERS).build());
    forkJoin = new ForkJoinPool(WORKERS);
  }

  @TearDown
  public void close() throws InterruptedException {
    baton.close();
    forkJoin.shutdown();
    forkJoin.awaitTermination(1, TimeUnit.MINUTES);
  }

  @Setup(Level.Iteration)
  public void reopenIfCold() throws InterruptedException {
    if (cold) {
      close();
      open();
      Thread.sleep(25); // Lets the old threads end.
    }
  }

  @Benchmark
  @Warmup(iterations = 5)
  @Measurement(iterations = 10)
  public void undeclaredBaton() throws InterruptedException {
    runAll(baton, SleepBenchmark::sleep);
  }

  @Benchmark
  @Warmup(iterations = 0)
  @Measurement(iterations = 1)
  public void undeclaredForkJoin() throws InterruptedException {
    runAll(forkJoin, SleepBenchmark::sleep);
  }

  @Benchmark
  public void declaredBaton() throws InterruptedException {
    runAll(baton, () -> Context.blocking(SleepBenchmark::sleep));
  }

  @Benchmark
  public void declaredForkJoin() throws InterruptedException {
    runAll(forkJoin, () -> ForkJoinPool.managedBlock(new ManagedSleep()));
  }

  private static void sleep() throws InterruptedException {
    Thread.sleep(20);
  }

  private static void runAll(ExecutorService pool, Action task) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(TASKS);
    for (int count = 0; count < TASKS; count++) {
      pool.execute(
          () -> {
            try {
              task.run();
            } catch (Exception failure) {
              throw new IllegalStateException(failure);
            }
            done.countDown();
          });
    }
    if (!done.await(1, TimeUnit.MINUTES)) {
      throw new IllegalStateException("Not every task finished");
    }
  }

  private static final class ManagedSleep implements ForkJoinPool.ManagedBlocker {
    @Override
    public boolean block() throws InterruptedException {
      sleep();
      return true;
    }

    @Override
    public boolean isReleasable() {
      return false;
    }
  }
}
