package dev.baton.thread.timer;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.baton.Scheduler;
import dev.baton.policy.Propagator;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests of a scheduler with one worker, on a clock that they drive. */
abstract class OnManualClock {
  static final ThreadLocal<String> USER = new ThreadLocal<>();

  @RegisterExtension final Fixtures fixtures = new Fixtures();
  final ManualClock clock = new ManualClock();
  final Scheduler scheduler = create(SchedulerPolicy.builder());
  final List<String> log = new CopyOnWriteArrayList<>();

  /** With no second context, work runs strictly in turn, even behind a task that blocks. */
  Scheduler create(SchedulerPolicy.Builder policy) {
    return fixtures.create(clock.environment(1), policy.maxConcurrency(1).maxContexts(1));
  }

  Scheduler createPropagating() {
    return create(
        SchedulerPolicy.builder()
            .propagator(
                new Propagator<String>() {
                  @Override
                  public String capture() {
                    return USER.get();
                  }

                  @Override
                  public void install(String user) {
                    USER.set(user);
                  }
                }));
  }

  /** A scheduler that is at its limits on both running and queued tasks. */
  Scheduler createFullUntil(CountDownLatch gate) throws InterruptedException {
    Scheduler limited =
        fixtures.create(
            clock.environment(2), SchedulerPolicy.builder().maxInFlight(1).maxQueued(1));
    CountDownLatch started = new CountDownLatch(1);
    limited.execute(waitsFor(started, gate));
    started.await();
    limited.execute(logs("held"));
    return limited;
  }

  Runnable logs(String line) {
    return () -> log.add(line);
  }

  /** Moves the clock, and returns once the timers that were due then have run. */
  void advance(Duration step) {
    clock.advance(step);
    Futures.getUnchecked(scheduler.schedule(() -> {}, 0, SECONDS));
  }

  static Runnable waitsFor(CountDownLatch started, CountDownLatch gate) {
    return () -> {
      started.countDown();
      Uninterruptibles.awaitUninterruptibly(gate);
    };
  }

  @AfterEach
  void timerThreadSawNoFailure() {
    assertThat(clock.uncaught).isEmpty();
  }
}
