package dev.baton.benchmarks.timers;

import com.google.common.util.concurrent.MoreExecutors;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

/** The time for one immediate message to be posted and run, on a pool of two workers. */
public class ImmediateBenchmark extends Defaults {
  private static final int MESSAGES = 100_000;

  /** The contenders. */
  public enum Kind {
    BATON,
    GUAVA
  }

  @Param public Kind kind;

  private ExecutorService pool;
  private Executor loop;
  private Executor otherLoop;

  @Setup
  public void create() {
    pool =
        kind == Kind.BATON
            ? Scheduler.create(SchedulerPolicy.builder().maxConcurrency(2).build())
            : new ForkJoinPool(2, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);
    loop = createLoop();
    otherLoop = createLoop();
  }

  private Executor createLoop() {
    return pool instanceof Scheduler scheduler
        ? scheduler.createLoop("benchmark")
        : MoreExecutors.newSequentialExecutor(pool);
  }

  @TearDown
  public void close() {
    pool.shutdown();
  }

  /** Counts down in a plain field, as the state that a loop guards would. */
  private static class Countdown implements Runnable {
    final CountDownLatch done = new CountDownLatch(1);
    int left = MESSAGES;

    @Override
    public void run() {
      if (--left == 0) {
        done.countDown();
      }
    }
  }

  @Benchmark
  @OperationsPerInvocation(MESSAGES)
  public void oneProducer() throws InterruptedException {
    Countdown message = new Countdown();
    for (int count = 0; count < MESSAGES; count++) {
      loop.execute(message);
    }
    message.done.await();
  }

  @Benchmark
  @Threads(2)
  @OperationsPerInvocation(MESSAGES)
  public void twoProducers() throws InterruptedException {
    oneProducer();
  }

  /** Two loops answer each other, so every message wakes a loop. */
  @Benchmark
  @OperationsPerInvocation(MESSAGES)
  public void pingPong() throws InterruptedException {
    Countdown ball =
        new Countdown() {
          @Override
          public void run() {
            super.run();
            if (left > 0) {
              (left % 2 == 0 ? loop : otherLoop).execute(this);
            }
          }
        };
    loop.execute(ball);
    ball.done.await();
  }
}
