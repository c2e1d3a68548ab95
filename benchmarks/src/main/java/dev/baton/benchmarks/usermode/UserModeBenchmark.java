package dev.baton.benchmarks.usermode;

import dev.baton.benchmarks.core.Spawns;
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
@Warmup(iterations = 8, time = 500, timeUnit = TimeUnit.MILLISECONDS)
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

  @Benchmark
  public void chainedSpawn() throws InterruptedException {
    Spawns.chained(executor);
  }

  @Benchmark
  public void spawnMany() throws InterruptedException {
    Spawns.many(executor);
  }

  /** 1,000 tasks that each start a partner, send it a ping and block until its pong. */
  @Benchmark
  public void pingPong() throws InterruptedException {
    Spawns.exchanges(executor, this::exchange);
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
