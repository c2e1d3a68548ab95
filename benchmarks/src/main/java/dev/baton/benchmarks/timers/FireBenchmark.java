package dev.baton.benchmarks.timers;

import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The time to schedule timers with random delays of up to 50 ms and have them all run. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1, time = 1500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 1500, timeUnit = TimeUnit.MILLISECONDS)
public class FireBenchmark extends Defaults {
  private static final long LONGEST_DELAY_NANOS = 50_000_000;

  @Param({"BATON", "JDK_ONE_THREAD", "JDK_TWO_THREADS"})
  public TimerKind kind;

  @Param("1000000")
  public int count;

  private TimerKind.Service timers;

  @Setup
  public void create() {
    timers = kind.create();
  }

  @TearDown
  public void close() {
    timers.close();
  }

  @Benchmark
  public void scheduleAndFire() throws InterruptedException {
    SplittableRandom random = new SplittableRandom(1);
    CountDownLatch fired = new CountDownLatch(count);
    TimerKind.Body body = fired::countDown;
    for (int timer = 0; timer < count; timer++) {
      timers.schedule(body, random.nextLong(LONGEST_DELAY_NANOS));
    }
    fired.await();
  }
}
