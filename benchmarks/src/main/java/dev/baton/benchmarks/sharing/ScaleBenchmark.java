package dev.baton.benchmarks.sharing;

import dev.baton.Scheduler;
import dev.baton.benchmarks.Measured;
import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Thousands of {@code serial()} schedulers, beside as many single-thread executors. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ScaleBenchmark extends Measured {
  private static final int EXECUTORS = 1_000;
  private static final int HOPS = 20_000;

  /** The contenders. */
  public enum Kind {
    BATON,
    JDK;

    List<ExecutorService> create(int count) {
      return Stream.generate(this::create).limit(count).toList();
    }

    private ExecutorService create() {
      return this == BATON
          ? Scheduler.create(SchedulerPolicy.serial())
          : Executors.newSingleThreadExecutor();
    }
  }

  /** Executors that last for one iteration. */
  @State(Scope.Benchmark)
  public static class Shortlived {
    List<ExecutorService> all = List.of();

    @TearDown(Level.Iteration)
    public void end() throws InterruptedException {
      shutDown(all);
    }
  }

  /** A thousand of them, which have no threads yet. */
  @State(Scope.Benchmark)
  public static class Unused extends Shortlived {
    @Param public Kind kind;

    @Setup(Level.Iteration)
    public void create() {
      Flood.chore(); // Calibrates it.
      all = kind.create(EXECUTORS);
    }
  }

  /** None yet. */
  @State(Scope.Benchmark)
  public static class Unmade extends Shortlived {
    @Param public Kind kind;
  }

  /** A thousand that last, and so keep their threads. */
  @State(Scope.Benchmark)
  public static class Lasting {
    @Param public Kind kind;

    /** How many tasks are on their way at once. */
    @Param({"1", "16", "1000"})
    public int chains;

    List<ExecutorService> all;

    @Setup
    public void create() {
      all = kind.create(EXECUTORS);
    }

    @TearDown
    public void end() throws InterruptedException {
      shutDown(all);
    }
  }

  /** Ten tasks of 50 µs for each of a thousand executors. The time includes starting threads. */
  @Benchmark
  @Warmup(iterations = 6)
  @Measurement(iterations = 5)
  public void tenTasksEach(Unused executors) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(10 * EXECUTORS);
    Runnable task =
        () -> {
          Flood.chore();
          done.countDown();
        };
    for (int round = 0; round < 10; round++) {
      executors.all.forEach(executor -> executor.execute(task));
    }
    done.await();
  }

  /** Tasks that each submit their successor to one of a thousand executors, at random. */
  @Benchmark
  @BenchmarkMode(Mode.Throughput)
  @OutputTimeUnit(TimeUnit.SECONDS)
  @OperationsPerInvocation(HOPS)
  @Warmup(iterations = 3, time = 1)
  @Measurement(iterations = 2, time = 1)
  public void hop(Lasting executors) throws InterruptedException {
    CountDownLatch ended = new CountDownLatch(executors.chains);
    for (int i = 0; i < executors.chains; i++) {
      hop(executors.all, HOPS / executors.chains, ended);
    }
    ended.await();
  }

  private static void hop(List<ExecutorService> all, int left, CountDownLatch ended) {
    if (left == 0) {
      ended.countDown();
    } else {
      all.get(ThreadLocalRandom.current().nextInt(all.size()))
          .execute(() -> hop(all, left - 1, ended));
    }
  }

  /** Once in a new JVM, so the time includes loading the classes. */
  @Benchmark
  @Warmup(iterations = 0)
  @Measurement(iterations = 1)
  public void createTenThousand(Unmade executors) {
    executors.all = executors.kind.create(10_000);
  }

  private static void shutDown(List<ExecutorService> all) throws InterruptedException {
    all.forEach(ExecutorService::shutdown);
    for (ExecutorService executor : all) {
      if (!executor.awaitTermination(1, TimeUnit.MINUTES)) {
        throw new IllegalStateException(executor + " did not terminate");
      }
    }
  }
}
