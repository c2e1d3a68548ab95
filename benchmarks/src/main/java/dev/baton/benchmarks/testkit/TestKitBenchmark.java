package dev.baton.benchmarks.testkit;

import dev.baton.Cadence;
import dev.baton.Context;
import dev.baton.Locks;
import dev.baton.PeriodicTask;
import dev.baton.TaskGroup;
import dev.baton.benchmarks.Measured;
import dev.baton.testkit.TestScheduler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** Each operation is one schedule, from making the scheduler to closing it, under a new seed. */
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 2, time = 1)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class TestKitBenchmark extends Measured {
  private long seed;
  private long count;

  /** Ten forked tasks, each of which takes a lock and yields while it holds that. */
  @Benchmark
  public long tenTasks() {
    TestScheduler.replay(
        seed++,
        scheduler -> {
          Lock lock = Locks.newLock();
          try (TaskGroup group = TaskGroup.open()) {
            for (int task = 0; task < 10; task++) {
              group.run(() -> countUnder(lock));
            }
            group.await();
          }
        });
    return count;
  }

  private void countUnder(Lock lock) {
    lock.lock();
    try {
      Context.yieldNow();
      count++;
    } finally {
      lock.unlock();
    }
  }

  @Benchmark
  public long dayOfSeconds() {
    TestScheduler.replay(
        seed++,
        scheduler -> {
          PeriodicTask timer =
              scheduler.repeat(Cadence.every(Duration.ofSeconds(1)), () -> count++);
          scheduler.advance(Duration.ofDays(1));
          timer.cancel(false);
        });
    return count;
  }
}
