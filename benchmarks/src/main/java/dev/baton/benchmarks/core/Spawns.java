package dev.baton.benchmarks.core;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The parts of Tokio's workloads that are the same with callbacks and with blocking waits. */
public final class Spawns {
  private Spawns() {}

  /** A chain of 1,000 tasks, each submitted by the one before. */
  public static void chained(Executor executor) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    chain(executor, 1_000, done);
    done.await();
  }

  private static void chain(Executor executor, int left, CountDownLatch done) {
    if (left == 0) {
      done.countDown();
    } else {
      executor.execute(() -> chain(executor, left - 1, done));
    }
  }

  /** 10,000 tasks from an outside thread. */
  public static void many(Executor executor) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(10_000);
    for (int task = 0; task < 10_000; task++) {
      executor.execute(done::countDown);
    }
    done.await();
  }

  /** A task that starts 1,000 exchanges, each of which counts the latch down when it is over. */
  public static void exchanges(Executor executor, Consumer<CountDownLatch> exchange)
      throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1_000);
    executor.execute(
        () -> {
          for (int pair = 0; pair < 1_000; pair++) {
            executor.execute(() -> exchange.accept(done));
          }
        });
    done.await();
  }
}
