package dev.baton.benchmarks.queues;

import dev.baton.Scheduler;
import dev.baton.benchmarks.Measured;
import dev.baton.policy.ChoreQueueKind;
import dev.baton.policy.SchedulerPolicy;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Each kind of queue inside a scheduler, in nanoseconds from submission to the end of a chore. */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(GroupBenchmark.CHORES)
@Warmup(iterations = 1, time = 900, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
public class GroupBenchmark extends Measured {
  static final int CHORES = 10_000;
  private static final int CHAINS = 100;

  @Param public ChoreQueueKind kind;

  private Scheduler scheduler;
  private Executor group;

  @Setup
  public void start() {
    scheduler = Scheduler.create(SchedulerPolicy.builder().choreQueue(kind).build());
    group = scheduler.createGroup("measured");
  }

  @TearDown
  public void stop() {
    scheduler.close();
  }

  /** An outside thread submits to the default group, which workers may take from in batches. */
  @Benchmark
  public void fromOutside() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(CHORES);
    for (int i = 0; i < CHORES; i++) {
      scheduler.execute(done::countDown);
    }
    done.await();
  }

  /** Chores submit their successors to a named group, so every worker works at both its ends. */
  @Benchmark
  public void fromWorkers() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(CHAINS);
    for (int i = 0; i < CHAINS; i++) {
      continueChain(CHORES / CHAINS, done);
    }
    done.await();
  }

  private void continueChain(int left, CountDownLatch done) {
    if (left == 0) {
      done.countDown();
    } else {
      group.execute(() -> continueChain(left - 1, done));
    }
  }
}
