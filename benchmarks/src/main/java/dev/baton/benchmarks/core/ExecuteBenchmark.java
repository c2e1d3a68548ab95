package dev.baton.benchmarks.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The four workloads that Tokio's scheduler is measured by, as callbacks through {@code execute}.
 */
public class ExecuteBenchmark extends PoolBenchmark {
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

  /** 1,000 pairs of tasks, each exchanging a ping and a pong over one-shot futures. */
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
}
