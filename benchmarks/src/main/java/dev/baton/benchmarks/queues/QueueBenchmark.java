package dev.baton.benchmarks.queues;

import dev.baton.groups.fifo.ChoreQueue;
import dev.baton.resource.Affinity;
import dev.baton.resource.IdSet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The two queue tests of libcds, in nanoseconds for one chore to go in and come out. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 1, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 3,
    jvmArgsAppend = {
      "-Xms1g",
      "-Xmx1g",
      "-XX:+AlwaysPreTouch",
      "--enable-native-access=ALL-UNNAMED"
    })
@SuppressWarnings({
  "UnnecessaryLambda",
  "ThreadPriorityCheck"
}) // One shared chore; more threads than CPUs.
public class QueueBenchmark {
  private static final int ENDURANCE_CHORES = 10_000_000;
  private static final int HANDED_OVER_CHORES = 1_000_000;
  private static final Runnable CHORE = () -> {};

  @Param({
    "SEGMENTED",
    "MICHAEL_SCOTT",
    "MOIR",
    "BASKETS",
    "OPTIMISTIC",
    "ConcurrentLinkedQueue",
    "LockedArrayDeque",
    "JCTools",
    "JCToolsRelaxed"
  })
  public String queue;

  /** The threads of {@link #producersAndConsumers}. */
  @State(Scope.Benchmark)
  public static class Threads {
    @Param({"1", "2", "4"})
    public int pairs;

    final ExecutorService pool = Executors.newCachedThreadPool();
    final List<Integer> cpus = List.copyOf(Affinity.cpus());

    /** Left alone, the kernel may keep a pair on one CPU for seconds, where they never contend. */
    Callable<Integer> onCpu(int index, Callable<Integer> role) {
      return () -> {
        Affinity.setCpus(IdSet.of(cpus.get(index % cpus.size())));
        return role.call();
      };
    }

    @TearDown
    public void stop() {
      pool.shutdown();
    }
  }

  /** One thread enqueues, dequeuing after every third chore, and then drains the queue. */
  @Benchmark
  @OperationsPerInvocation(ENDURANCE_CHORES)
  public void endurance() {
    ChoreQueue chores = Contenders.create(queue);
    int taken = 0;
    for (int i = 1; i <= ENDURANCE_CHORES; i++) {
      chores.offer(CHORE);
      if (i % 3 == 0 && chores.poll() != null) {
        taken++;
      }
    }
    check(taken + drain(chores), ENDURANCE_CHORES);
  }

  /** Equally many producers and consumers pass chores along, one at a time. */
  @Benchmark
  @OperationsPerInvocation(HANDED_OVER_CHORES)
  public void producersAndConsumers(Threads threads)
      throws InterruptedException, ExecutionException {
    ChoreQueue chores = Contenders.create(queue);
    AtomicInteger producing = new AtomicInteger(threads.pairs);
    List<Callable<Integer>> roles = new ArrayList<>();
    for (int i = 0; i < threads.pairs; i++) {
      roles.add(
          threads.onCpu(i, () -> produce(chores, HANDED_OVER_CHORES / threads.pairs, producing)));
      roles.add(threads.onCpu(i + threads.cpus.size() / 2, () -> consume(chores, producing)));
    }
    int taken = 0;
    for (Future<Integer> role : threads.pool.invokeAll(roles)) {
      taken += role.get();
    }
    check(taken, HANDED_OVER_CHORES);
  }

  private static int produce(ChoreQueue chores, int count, AtomicInteger producing) {
    for (int i = 0; i < count; i++) {
      chores.offer(CHORE);
    }
    producing.decrementAndGet();
    return 0;
  }

  private static int consume(ChoreQueue chores, AtomicInteger producing) {
    int taken = 0;
    while (producing.get() > 0) {
      taken += drain(chores);
      Thread.yield(); // There may be more threads than CPUs.
    }
    return taken + drain(chores);
  }

  private static int drain(ChoreQueue chores) {
    int taken = 0;
    while (chores.poll() != null) {
      taken++;
    }
    return taken;
  }

  private static void check(int taken, int offered) {
    if (taken != offered) {
      throw new IllegalStateException("took " + taken + " of " + offered + " chores");
    }
  }
}
