package dev.baton.benchmarks.sharing;

import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.infra.Blackhole;

/** Keeps an executor supplied with chores that each take 50 µs of CPU time, and counts them. */
final class Flood implements Runnable {
  private static final long CHORE_NANOS = 50_000;
  private static final long TOKENS = calibrate();
  private static final int CHAINS = 8 * Runtime.getRuntime().availableProcessors();

  private final Executor executor;
  private final Semaphore ended = new Semaphore(0);
  private final LongAdder done = new LongAdder();
  private volatile boolean stopped;

  Flood(Executor executor) {
    this.executor = executor;
    for (int i = 0; i < CHAINS; i++) {
      executor.execute(this);
    }
  }

  /** A fixed amount of work, so that time spent off the CPU does not pass for progress. */
  static void chore() {
    Blackhole.consumeCPU(TOKENS);
  }

  @Override
  public void run() {
    chore();
    done.increment();
    if (stopped) {
      ended.release();
    } else {
      executor.execute(this);
    }
  }

  long done() {
    return done.sum();
  }

  void stop() {
    stopped = true;
  }

  void awaitEnd() {
    ended.acquireUninterruptibly(CHAINS);
  }

  private static long calibrate() {
    long tokens = 10_000;
    long fastest = Long.MAX_VALUE;
    for (int i = 0; i < 10_000; i++) {
      long start = System.nanoTime();
      Blackhole.consumeCPU(tokens);
      fastest = Math.min(fastest, System.nanoTime() - start);
    }
    return tokens * CHORE_NANOS / fastest;
  }
}
