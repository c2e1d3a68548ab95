package dev.baton.benchmarks.timers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import io.netty.util.TimerTask;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The contenders. Pools have two workers, except where one suits a peer better. */
public enum TimerKind {
  BATON,
  /** Needs JDK 25. */
  FORK_JOIN,
  NETTY,
  JDK_ONE_THREAD,
  JDK_TWO_THREADS;

  /** A body that suits every contender with no adapter. */
  interface Body extends Runnable, TimerTask {
    @Override
    default void run(Timeout timeout) {
      run();
    }
  }

  /** What the contenders have in common. */
  interface Service extends AutoCloseable {
    Object schedule(Body body, long delayNanos);

    void cancel(Object timer);

    @Override
    void close();
  }

  Service create() {
    return switch (this) {
      case BATON -> new Pool(Scheduler.create(SchedulerPolicy.builder().maxConcurrency(2).build()));
      case FORK_JOIN -> new Pool(ScheduledExecutorService.class.cast(new ForkJoinPool(2)));
      case NETTY -> new Wheel(new HashedWheelTimer(1, MILLISECONDS));
      case JDK_ONE_THREAD -> jdkPool(1);
      case JDK_TWO_THREADS -> jdkPool(2);
    };
  }

  private static Service jdkPool(int threads) {
    ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(threads);
    executor.setRemoveOnCancelPolicy(true);
    return new Pool(executor);
  }

  private record Pool(ScheduledExecutorService executor) implements Service {
    @Override
    public Future<?> schedule(Body body, long delayNanos) {
      return executor.schedule(body, delayNanos, NANOSECONDS);
    }

    @Override
    public void cancel(Object timer) {
      ((Future<?>) timer).cancel(false);
    }

    @Override
    public void close() {
      executor.shutdownNow();
    }
  }

  private record Wheel(HashedWheelTimer wheel) implements Service {
    @Override
    public Object schedule(Body body, long delayNanos) {
      return wheel.newTimeout(body, delayNanos, NANOSECONDS);
    }

    @Override
    public void cancel(Object timer) {
      ((Timeout) timer).cancel();
    }

    @Override
    public void close() {
      wheel.stop();
    }
  }
}
