package dev.baton.thread.blocking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class EventTest extends EveryShape {
  private final Event first = new Event();
  private final Event second = new Event();

  @Test
  void setWakesEveryWaiterEvenIfResetAtOnce() {
    List<Sleeper> waiters = new ArrayList<>();
    for (int waiter = 0; waiter < 10; waiter++) {
      waiters.add(Sleeper.on(scheduler, first::await));
    }
    waiters.add(Sleeper.outside(first::await));
    first.set();
    first.reset();
    assertThat(waiters).allSatisfy(waiter -> assertThat(waiter.ending()).isNull());
    assertThat(first.isSet()).isFalse();
  }

  @Test
  void timedWaitsTellWhatHappened() throws Exception {
    first.set();
    Action check =
        () -> {
          assertThat(first.await(Duration.ZERO)).isTrue();
          assertThat(second.await(Duration.ofSeconds(-1))).isFalse();
          assertThat(second.await(BRIEF)).isFalse();
          assertThat(Event.awaitAny(BRIEF, second)).isEmpty();
          assertThat(Event.awaitAny(NEVER, second, first)).hasValue(1);
          assertThat(Event.awaitAll(BRIEF, first, second)).isFalse();
          assertThat(Event.awaitAll(Duration.ZERO, first, first)).isTrue();
        };
    onWorker(check);
    check.run();
  }

  @Test
  void awaitAnyNamesTheEventThatWasSet() {
    Sleeper waiter =
        Sleeper.on(scheduler, () -> assertThat(Event.awaitAny(first, second, second)).isEqualTo(1));
    second.set();
    second.reset();
    assertThat(waiter.ending()).isNull();
    assertThatThrownBy(Event::awaitAny).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void awaitAllCountsEventsThatWereSetInAnyOrder() {
    Sleeper waiter = Sleeper.on(scheduler, () -> Event.awaitAll(first, second));
    second.set();
    second.reset();
    assertThat(waiter.hasEnded()).isFalse();
    first.set();
    assertThat(waiter.ending()).isNull();
  }

  @Test
  void interruptEndsTheWaitAndClearsTheFlag() {
    Action wait =
        () -> {
          assertThatThrownBy(first::await).isInstanceOf(InterruptedException.class);
          assertThat(Thread.currentThread().isInterrupted()).isFalse();
        };
    for (Sleeper waiter : List.of(Sleeper.on(scheduler, wait), Sleeper.outside(wait))) {
      waiter.interrupt();
      assertThat(waiter.ending()).isNull();
    }
  }

  @Test
  void pingPongLosesNoWakeUp() throws Exception {
    Future<?> other = start(() -> play(first, second));
    first.set();
    onWorker(() -> play(second, first));
    other.get();
  }

  private static void play(Event own, Event other) throws InterruptedException {
    for (int round = 0; round < 1_000; round++) {
      own.await();
      own.reset();
      other.set();
    }
  }
}
