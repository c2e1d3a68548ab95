package dev.baton.benchmarks.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The four workloads that Tokio's scheduler is measured by, as callbacks through {@code execute}.
 */
public class ExecuteBenchmark extends PoolBenchmark {
  @Benchmark
  public void chainedSpawn() throws InterruptedException {
    Spawns.chained(executor);
  }

  @Benchmark
  public void spawnMany() throws InterruptedException {
    Spawns.many(executor);
  }

  /** 1,000 pairs of tasks, each exchanging a ping and a pong over one-shot futures. */
  @Benchmark
  public void pingPong() throws InterruptedException {
    Spawns.exchanges(executor, this::exchange);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The latch is the result.
  private void exchange(CountDownLatch done) {
    CompletableFuture<Boolean> ping = new CompletableFuture<>();
    CompletableFuture<Boolean> pong = new CompletableFuture<>();
    ping.thenAcceptAsync(pong::complete, executor);
    pong.thenRunAsync(done::countDown, executor);
    ping.complete(true);
  }

  /** 100 tasks that each resubmit themselves 1,000 times. */
  @Benchmark
  public void yieldMany() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(100);
    for (int task = 0; task < 100; task++) {
      executor.execute(
          new Runnable() {
            // The middle of an array, so that tasks on different workers share no cache line.
            private final int[] turns = new int[32];

            @Override
            public void run() {
              if (turns[16]++ < 1_000) {
                executor.execute(this);
              } else {
                done.countDown();
              }
            }
          });
    }
    done.await();
  }

  /** A three-way tree of tasks, ten deep, in which the last child to end tells its parent. */
  @Benchmark
  public void tree() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    executor.execute(() -> branch(10, done::countDown));
    done.await();
  }

  private void branch(int depth, Runnable parent) {
    if (depth == 0) {
      parent.run();
      return;
    }
    AtomicInteger unfinished = new AtomicInteger(3);
    Runnable ended =
        () -> {
          if (unfinished.decrementAndGet() == 0) {
            parent.run();
          }
        };
    for (int child = 0; child < 3; child++) {
      executor.execute(() -> branch(depth - 1, ended));
    }
  }
}
