package dev.baton.benchmarks.blocking;

import com.zaxxer.hikari.HikariDataSource;
import dev.baton.Action;
import dev.baton.Scheduler;
import dev.baton.benchmarks.Measured;
import dev.baton.policy.SchedulerPolicy;
import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Tasks that block without saying so, on a new pool of two workers. Each run prints the most tasks
 * that were in flight, and the CPU time of the process.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3)
@Measurement(iterations = 3)
@Fork(jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
public class StallBenchmark extends Measured {
  private static final int WORKERS = 2;

  @Param({"BATON", "FORK_JOIN"})
  String pool;

  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger mostInFlight = new AtomicInteger();
  private ExecutorService executor;
  private Duration cpuBefore;

  /** Ten connections, for which a task waits a second at most. */
  @State(Scope.Benchmark)
  public static class Database {
    final HikariDataSource connections = new HikariDataSource();

    @Setup
    public void open() {
      connections.setJdbcUrl("jdbc:h2:mem:");
      connections.setMaximumPoolSize(10);
      connections.setConnectionTimeout(1_000);
    }

    @TearDown
    public void close() {
      connections.close();
    }
  }

  @Setup(Level.Iteration)
  public void open() {
    mostInFlight.set(0);
    cpuBefore = cpuTime();
    executor =
        pool.equals("BATON")
            ? Scheduler.create(SchedulerPolicy.builder().maxConcurrency(WORKERS).build())
            : new ForkJoinPool(WORKERS);
  }

  @TearDown(Level.Iteration)
  public void close() {
    System.out.print(
        "(at most "
            + mostInFlight
            + " in flight, "
            + cpuTime().minus(cpuBefore).toMillis()
            + " ms of CPU) ");
    executor.shutdown();
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  @Benchmark
  public void monitor() {
    Object monitor = new Object();
    runAll(
        2_000,
        () -> {
          synchronized (monitor) {
            Thread.sleep(1);
          }
        });
  }

  @Benchmark
  public void lock() {
    Lock lock = new ReentrantLock();
    runAll(
        2_000,
        () -> {
          lock.lock();
          try {
            Thread.sleep(1);
          } finally {
            lock.unlock();
          }
        });
  }

  /** The ideal is two seconds. */
  @Benchmark
  public void connections(Database database) {
    runAll(
        1_000,
        () -> {
          try (Connection unused = database.connections.getConnection()) {
            Thread.sleep(20);
          }
        });
  }

  /** ForkJoinPool never gets through, and fails after 15 seconds. */
  @Benchmark
  public void latch() {
    CountDownLatch arrivals = new CountDownLatch(300);
    runAll(
        300,
        () -> {
          arrivals.countDown();
          arrivals.await();
        });
  }

  private void runAll(int tasks, Action body) {
    Runnable task =
        () -> {
          mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
          try {
            body.run();
          } catch (Exception failure) {
            throw new IllegalStateException(failure);
          } finally {
            inFlight.decrementAndGet();
          }
        };
    CompletableFuture.allOf(
            Stream.generate(() -> CompletableFuture.runAsync(task, executor))
                .limit(tasks)
                .toArray(CompletableFuture<?>[]::new))
        .orTimeout(15, TimeUnit.SECONDS)
        .join();
  }
}
