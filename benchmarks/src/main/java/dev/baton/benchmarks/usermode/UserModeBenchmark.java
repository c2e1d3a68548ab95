package dev.baton.benchmarks.usermode;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Tokio's four scheduler workloads, written with blocking waits. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(
    value = 3,
    jvmArgsAppend = {Contender.OPENS, "-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 4, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
public class UserModeBenchmark {
  @Param public Contender contender;

  private ExecutorService executor;

  @Setup
  public void start() throws ReflectiveOperationException {
    executor = contender.create();
  }

  @TearDown
  public void stop() {
    executor.shutdown();
  }

  /** A chain of 1,000 tasks, each submitted by the one before. */
  @Benchmark
  public void chainedSpawn() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    spawnChain(1_000, done);
    done.await();
  }

  private void spawnChain(int left, CountDownLatch done) {
    if (left == 0) {
      done.countDown();
    } else {
      executor.execute(() -> spawnChain(left - 1, done));
    }
  }

  /** 10,000 tasks from an outside thread. */
  @Benchmark
  public void spawnMany() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(10_000);
    for (int task = 0; task < 10_000; task++) {
      executor.execute(done::countDown);
    }
    done.await();
  }

  /** 1,000 tasks that each start a partner, send it a ping and block until its pong. */
  @Benchmark
  public void pingPong() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1_000);
    executor.execute(
        () -> {
          for (int pair = 0; pair < 1_000; pair++) {
            executor.execute(() -> exchange(done));
          }
        });
    done.await();
  }

  private void exchange(CountDownLatch done) {
    CompletableFuture<Boolean> ping = new CompletableFuture<>();
    CompletableFuture<Boolean> pong = new CompletableFuture<>();
    executor.execute(() -> pong.complete(ping.join()));
    ping.complete(true);
    pong.join();
    done.countDown();
  }

  /** 100 tasks that each yield 1,000 times. */
  @Benchmark
  public void yieldMany() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(100);
    for (int task = 0; task < 100; task++) {
      executor.execute(
          () -> {
            for (int turn = 0; turn < 1_000; turn++) {
              contender.yieldNow();
            }
            done.countDown();
          });
    }
    done.await();
  }
}
