package dev.baton.thread.timer;

import static dev.baton.thread.Fixtures.eventually;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.spi.Timers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TimerThreadTest {
  private static final long SECOND = 1_000_000_000;

  private final ManualClock clock = new ManualClock();
  private final List<String> rung = new CopyOnWriteArrayList<>();

  private Timers.Timer start(long delayNanos, String name) {
    return clock.timers.start(delayNanos, () -> rung.add(name));
  }

  @Test
  void ringsInOrderAndNeverEarly() {
    start(Long.MAX_VALUE, "never");
    start(Long.MAX_VALUE - 1, "hardly ever");
    start(2 * SECOND, "second");
    start(2 * SECOND, "third");
    start(SECOND, "stopped").stop();
    start(Long.MIN_VALUE, "first");
    clock.advance(ofSeconds(2).minusNanos(1));
    assertThat(rung).containsExactly("first");
    clock.advance(ofNanos(1));
    assertThat(rung).containsExactly("first", "second", "third");
    clock.advance(ofDays(200 * 365));
    assertThat(rung).hasSize(3);
  }

  @Test
  void survivesAFailingActionAndAnInterrupt() {
    clock.timers.start(
        0,
        () -> {
          Thread.currentThread().interrupt();
          throw new IllegalStateException("broken");
        });
    start(SECOND, "later");
    clock.advance(ofSeconds(1));
    assertThat(rung).containsExactly("later");
    assertThat(clock.uncaught).hasSize(1);
  }

  @Test
  void sleepsWithoutATimeoutWhileHeldAndEndsAfterwards() throws InterruptedException {
    assertThat(clock.threads).isEmpty();
    Timers.Timer hold = clock.timers.hold();
    Thread thread = clock.threads.get(0);
    eventually(() -> thread.getState() == Thread.State.WAITING);
    start(3600 * SECOND, "stopped").stop();
    hold.stop();
    thread.join();

    start(SECOND, "on a new thread");
    clock.advance(ofSeconds(1));
    assertThat(rung).containsExactly("on a new thread");
  }

  @Test
  void alarmsRingWhileTheThreadIsRefusedAndItIsAskedForAgain() {
    clock.refusesThreads = true;
    start(SECOND, "without the thread");
    start(2 * SECOND, "with it");
    clock.advance(ofSeconds(1));
    assertThat(rung).containsExactly("without the thread");
    clock.refusesThreads = false;
    eventually(() -> !clock.threads.isEmpty());
    clock.advance(ofSeconds(1));
    assertThat(rung).containsExactly("without the thread", "with it");
  }
}
