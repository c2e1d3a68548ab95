package dev.baton.benchmarks.blocking;

import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.benchmarks.Measured;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * From cancelling a running tree of a million tasks, which never check for it, until its {@code
 * await} returns. Read the percentiles.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 10)
@Measurement(iterations = 40)
@Fork(jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
public class CancelBenchmark extends Measured {
  private static final int LEAVES = 1_000_000;

  /** About a microsecond. */
  private static final int LEAF_TOKENS = 500;

  /** The most children of a task. */
  @Param({"2", "100", "1000", "1000000"})
  int fanOut;

  private final LongAdder leavesRun = new LongAdder();
  private Scheduler scheduler;
  private TaskGroup root;

  @Setup
  public void open() {
    scheduler = Scheduler.create(SchedulerPolicy.builder().maxConcurrency(2).build());
  }

  @TearDown
  public void close() {
    scheduler.close();
  }

  @Setup(Level.Iteration)
  public void startTree() throws InterruptedException {
    leavesRun.reset();
    try (Scheduler.Attachment attached = scheduler.attach()) {
      root = TaskGroup.open();
    }
    root.run(() -> grow(LEAVES));
    while (leavesRun.sum() < LEAVES / 50) {
      Thread.sleep(1);
    }
  }

  @TearDown(Level.Iteration)
  public void checkItWasCutShort() {
    root.close();
    if (leavesRun.sum() == LEAVES) {
      throw new IllegalStateException("The tree had already finished");
    }
  }

  @Benchmark
  public TaskGroup.Status cancel() {
    root.cancel();
    return root.awaitStatus();
  }

  private void grow(int leaves) {
    if (leaves == 1) {
      Blackhole.consumeCPU(LEAF_TOKENS);
      leavesRun.increment();
      return;
    }
    int children = Math.min(fanOut, leaves);
    try (TaskGroup group = TaskGroup.open()) {
      for (int child = 0; child < children; child++) {
        int share = (leaves + child) / children;
        group.run(() -> grow(share));
      }
      group.await();
    }
  }
}
