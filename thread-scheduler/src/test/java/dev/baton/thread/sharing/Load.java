package dev.baton.thread.sharing;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Keeps an executor busy with short chores until it is closed. */
final class Load implements AutoCloseable {
  private static final long PATIENCE_NANOS = 40_000_000_000L;

  private final Executor executor;
  private final Runnable body;
  private final AtomicLong done = new AtomicLong();
  private final AtomicInteger chains = new AtomicInteger();
  private volatile boolean stopped;

  Load(Executor executor, int chains) {
    this(executor, chains, Load::chore);
  }

  Load(Executor executor, int chains, Runnable body) {
    this.executor = executor;
    this.body = body;
    this.chains.set(chains);
    for (int i = 0; i < chains; i++) {
      executor.execute(this::step);
    }
  }

  /** Computes for 50 µs. */
  static void chore() {
    long end = System.nanoTime() + 50_000;
    while (System.nanoTime() - end < 0) {
      Thread.onSpinWait();
    }
  }

  static void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        throw new AssertionError("gave up waiting until " + what);
      }
      LockSupport.parkNanos(1_000_000);
    }
  }

  long done() {
    return done.get();
  }

  void awaitMore(int chores) {
    long target = done() + chores;
    await(chores + " more chores have run", () -> done() >= target);
  }

  private void step() {
    try {
      body.run();
    } finally {
      done.incrementAndGet();
      if (stopped) {
        chains.decrementAndGet();
      } else {
        executor.execute(this::step);
      }
    }
  }

  @Override
  public void close() {
    stopped = true;
    await("the load has ended", () -> chains.get() == 0);
  }
}
