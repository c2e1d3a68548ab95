package dev.baton.soak;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.baton.Action;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** The soak's own threads, all started before the system is made to refuse any. */
final class Crew {
  static final int MOST_PLAYERS = 4;

  /** Each overflow has the JVM walk the whole stack, and one play causes hundreds. */
  private static final long STACK_BYTES = 384 << 10;

  final ThreadRefusal refusal = new ThreadRefusal();
  private final ScheduledThreadPoolExecutor clock = started(1, "crew-clock");

  /** The players and the meddler. */
  private final ScheduledThreadPoolExecutor hands = started(MOST_PLAYERS + 1, "crew-%d");

  private static ScheduledThreadPoolExecutor started(int threads, String name) {
    ThreadFactory small = body -> new Thread(null, body, name, STACK_BYTES);
    ScheduledThreadPoolExecutor pool =
        new ScheduledThreadPoolExecutor(
            threads,
            new ThreadFactoryBuilder()
                .setThreadFactory(small)
                .setNameFormat(name)
                .setDaemon(true)
                .build());
    pool.prestartAllCoreThreads();
    return pool;
  }

  Future<?> start(Action job) {
    return hands.submit(reporting(job));
  }

  void later(Duration delay, Action brief) {
    Future<?> unused = clock.schedule(reporting(brief), delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  private static Runnable reporting(Action job) {
    return () -> {
      try {
        job.run();
      } catch (Throwable failure) {
        Verdict.breach("Unexpected on " + Thread.currentThread().getName(), failure);
      }
    };
  }
}
