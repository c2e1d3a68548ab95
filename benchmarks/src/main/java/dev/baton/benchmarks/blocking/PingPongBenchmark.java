package dev.baton.benchmarks.blocking;

import dev.baton.Action;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.benchmarks.Measured;
import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Two players that wake each other in turn, in microseconds for a round trip. */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(PingPongBenchmark.ROUNDS)
@Warmup(iterations = 2, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 4, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
public class PingPongBenchmark extends Measured {
  static final int ROUNDS = 5_000;

  /** Two contexts, which have a virtual processor each or share one. */
  @State(Scope.Benchmark)
  public static class Contexts {
    @Param({"2", "1"})
    int processors;

    Scheduler scheduler;

    @Setup
    public void open() {
      scheduler = Scheduler.create(SchedulerPolicy.builder().maxConcurrency(processors).build());
    }

    @TearDown
    public void close() {
      scheduler.close();
    }
  }

  /** Two plain threads. */
  @State(Scope.Benchmark)
  public static class Threads {
    final ExecutorService pool = Executors.newFixedThreadPool(2);

    @TearDown
    public void close() {
      pool.shutdown();
    }
  }

  @Benchmark
  public void events(Contexts contexts) throws Exception {
    Event ping = new Event();
    Event pong = new Event();
    ping.set();
    play(contexts.scheduler, () -> pass(ping, pong), () -> pass(pong, ping));
  }

  @Benchmark
  public void semaphores(Threads threads) throws Exception {
    Semaphore ping = new Semaphore(1);
    Semaphore pong = new Semaphore(0);
    play(threads.pool, () -> pass(ping, pong), () -> pass(pong, ping));
  }

  private static void pass(Event own, Event other) throws InterruptedException {
    own.await();
    own.reset();
    other.set();
  }

  private static void pass(Semaphore own, Semaphore other) throws InterruptedException {
    own.acquire();
    other.release();
  }

  private static void play(ExecutorService pool, Action first, Action second) throws Exception {
    for (Future<Integer> player : pool.invokeAll(List.of(rounds(first), rounds(second)))) {
      player.get();
    }
  }

  private static Callable<Integer> rounds(Action turn) {
    return () -> {
      for (int round = 0; round < ROUNDS; round++) {
        turn.run();
      }
      return ROUNDS;
    };
  }
}
