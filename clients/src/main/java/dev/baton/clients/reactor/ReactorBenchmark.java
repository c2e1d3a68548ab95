package dev.baton.clients.reactor;

import dev.baton.clients.table.Program;
import dev.baton.policy.SchedulerPolicy;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.concurrent.Queues;

/** Calls a second through {@code flatMap}, which has up to 256 of them under way at once. */
public class ReactorBenchmark extends Program {
  private static final int BRIEF_CALLS = 10_000;
  private static final int BLOCKING_CALLS = 1_000;

  /** The contenders. */
  public enum Pool {
    BATON,
    /** {@code parallel()}, and {@code boundedElastic()} with its ten threads for each core. */
    DEFAULT,
    /** The same, but with a thread for each blocking call that can be under way. */
    WIDE
  }

  @Param public Pool pool;

  private Scheduler forComputing;
  private Scheduler forBlocking;

  @Setup
  public void start() {
    forComputing =
        pool == Pool.BATON
            ? Schedulers.fromExecutorService(dev.baton.Scheduler.create(SchedulerPolicy.defaults()))
            : Schedulers.parallel();
    forBlocking =
        switch (pool) {
          case BATON -> forComputing;
          case DEFAULT -> Schedulers.boundedElastic();
          case WIDE ->
              Schedulers.newBoundedElastic(
                  Queues.SMALL_BUFFER_SIZE, Schedulers.DEFAULT_BOUNDED_ELASTIC_QUEUESIZE, "wide");
        };
  }

  @TearDown
  public void stop() {
    forBlocking.dispose();
    Schedulers.shutdownNow();
  }

  /** Each call formats and parses a number, so scheduling is most of the work. */
  @Benchmark
  @OperationsPerInvocation(BRIEF_CALLS)
  public void brief() {
    addUp(
        BRIEF_CALLS,
        id -> Mono.fromCallable(() -> Long.parseLong(id.toString())).subscribeOn(forComputing));
  }

  /** Each call blocks for 5 ms, as a database's driver would, and does not tell the scheduler. */
  @Benchmark
  @OperationsPerInvocation(BLOCKING_CALLS)
  public void blocking() {
    addUp(BLOCKING_CALLS, id -> Mono.fromCallable(() -> fetch(id)).subscribeOn(forBlocking));
  }

  private static long fetch(int id) throws InterruptedException {
    Thread.sleep(5);
    return id;
  }

  private static void addUp(int calls, Function<Integer, Mono<Long>> call) {
    Mono<Long> sum = Flux.range(1, calls).flatMap(call).reduce(Long::sum);
    check(sumTo(calls), sum.blockOptional().orElseThrow());
  }
}
