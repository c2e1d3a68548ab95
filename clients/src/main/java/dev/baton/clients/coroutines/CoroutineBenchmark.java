package dev.baton.clients.coroutines;

import dev.baton.Scheduler;
import dev.baton.clients.table.Program;
import dev.baton.policy.SchedulerPolicy;
import kotlinx.coroutines.CoroutineDispatcher;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.ExecutorsKt;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** {@link Requests} a second, a thousand at a time. */
@OperationsPerInvocation(CoroutineBenchmark.REQUESTS)
public class CoroutineBenchmark extends Program {
  static final int REQUESTS = 1_000;
  private static final int PARTS = 10;

  /** The contenders. */
  public enum Pool {
    BATON,
    /** {@code Dispatchers.Default}, and {@code Dispatchers.IO} with its 64 threads. */
    DEFAULT,
    /** The same, but with a thread for each request that blocks. */
    WIDE
  }

  @Param public Pool pool;

  private Requests requests;

  @Setup
  public void start() {
    // ExecutorsKt.from is Java's name for asCoroutineDispatcher().
    CoroutineDispatcher forComputing =
        pool == Pool.BATON
            ? ExecutorsKt.from(Scheduler.create(SchedulerPolicy.defaults()))
            : Dispatchers.getDefault();
    CoroutineDispatcher forBlocking =
        switch (pool) {
          case BATON -> forComputing;
          case DEFAULT -> Dispatchers.getIO();
          case WIDE -> Dispatchers.getIO().limitedParallelism(REQUESTS, "wide");
        };
    requests = new Requests(forComputing, forBlocking);
  }

  /** Scheduling is most of the work. */
  @Benchmark
  public void fanOut() {
    check(PARTS * sumTo(REQUESTS), requests.fanOut(REQUESTS, PARTS));
  }

  @Benchmark
  public void blocking() {
    check(sumTo(REQUESTS), requests.fetch(REQUESTS));
  }
}
