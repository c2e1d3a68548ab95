package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Cancellation;
import dev.baton.CancellationSource;
import dev.baton.Channel;
import dev.baton.DeadlineExceededException;
import dev.baton.Event;
import dev.baton.Parallel;
import dev.baton.Task;
import dev.baton.TaskGroup;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class DeadlineTest extends EveryShape {
  private static final Duration HOUR = Duration.ofHours(1);

  @Test
  void theAwaitAndEveryWaitWithinSayThatItPassed() {
    try (TaskGroup group = openGroup()) {
      Sleeper nested = new Sleeper(() -> Parallel.invoke(Channel.bounded(0)::receive));
      Sleeper direct = new Sleeper(new Event()::await);
      group.run(nested);
      group.run(direct);
      nested.asleep();
      direct.asleep();
      group.cancelAfter(BRIEF);
      assertThatThrownBy(group::await).isInstanceOf(DeadlineExceededException.class);
      assertThat(nested.ending()).isInstanceOf(DeadlineExceededException.class);
      assertThat(direct.ending()).isInstanceOf(DeadlineExceededException.class);

      group.cancel();
      assertThatThrownBy(group::await).isExactlyInstanceOf(CancellationException.class);
    }
  }

  @Test
  void anEarlierCancellationIsNotBlamedOnIt() {
    try (TaskGroup group = openGroup()) {
      group.cancelAfter(HOUR);
      group.cancel();
      assertThatThrownBy(group::await).isExactlyInstanceOf(CancellationException.class);
    }
  }

  @Test
  void aTaskHasTheTimeUntilTheNearestDeadline() throws Exception {
    assertThat(Cancellation.timeLeft()).isEmpty();
    onWorker(
        () -> {
          try (TaskGroup outer = TaskGroup.open()) {
            outer.cancelAfter(HOUR);
            outer.run(
                () -> {
                  assertThat(timeLeftWithin(NEVER)).isBetween(HOUR.dividedBy(2), HOUR);
                  assertThat(timeLeftWithin(HOUR.dividedBy(2)))
                      .isLessThanOrEqualTo(HOUR.dividedBy(2));
                  assertThat(Cancellation.shielded(Cancellation::timeLeft)).isEmpty();
                });
            outer.await();
            Task<Optional<Duration>> nextRound = outer.fork(Cancellation::timeLeft);
            outer.await();
            assertThat(nextRound.result()).isEmpty();
          }
        });
  }

  private static Duration timeLeftWithin(Duration deadline) {
    try (TaskGroup group = TaskGroup.open()) {
      group.cancelAfter(deadline);
      Task<Optional<Duration>> left = group.fork(Cancellation::timeLeft);
      group.await();
      return left.result().orElseThrow();
    }
  }

  @Test
  void aTokenPassesItsDeadlineOnThroughLinks() throws Exception {
    onWorker(
        () -> {
          try (CancellationSource first = new CancellationSource();
              CancellationSource linked = CancellationSource.linkedTo(first.token())) {
            assertThat(linked.token().timeLeft()).isEmpty();
            first.cancelAfter(HOUR);
            assertThat(Cancellation.under(linked.token(), Cancellation::timeLeft).orElseThrow())
                .isBetween(HOUR.dividedBy(2), HOUR);

            first.cancelAfter(BRIEF);
            assertThatThrownBy(() -> Cancellation.under(linked.token(), () -> new Event().await()))
                .isInstanceOf(DeadlineExceededException.class);
            eventually(linked.token()::isCancelled);
            assertThatThrownBy(linked.token()::check).isInstanceOf(DeadlineExceededException.class);
            assertThat(linked.token().timeLeft()).contains(Duration.ZERO);
          }
        });
  }

  @Test
  void aTokenThatWasCancelledByHandHasNoDeadline() throws Exception {
    onWorker(
        () -> {
          CancellationSource source = new CancellationSource();
          source.cancelAfter(HOUR);
          source.cancel();
          assertThat(source.token().timeLeft()).isEmpty();
          assertThatThrownBy(source.token()::check)
              .isExactlyInstanceOf(CancellationException.class);
        });
  }
}
