package dev.baton.thread.blocking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.CancellationSource;
import dev.baton.CancellationToken;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.thread.Fixtures;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class CancellationTokenTest {
  private final CancellationSource source = new CancellationSource();
  private final CancellationToken token = source.token();
  private final List<String> calls = new ArrayList<>();

  @Test
  void callbacksRunOnceInOrderUnlessRemoved() {
    token.onCancel(() -> calls.add("first"));
    token.onCancel(() -> calls.add("removed")).close();
    token.onCancel(() -> calls.add("second"));
    token.check();
    source.cancel();
    source.cancel();
    token.onCancel(() -> calls.add("late"));
    assertThat(calls).containsExactly("first", "second", "late");
    assertThatThrownBy(token::check).isInstanceOf(CancellationException.class);
  }

  @Test
  void failingCallbackStopsNoOtherAndIsNotLost() {
    RuntimeException first = new IllegalStateException("first");
    RuntimeException second = new IllegalStateException("second");
    for (RuntimeException failure : List.of(first, second)) {
      token.onCancel(
          () -> {
            throw failure;
          });
    }
    token.onCancel(() -> calls.add("last"));
    assertThatThrownBy(source::cancel).isSameAs(first).hasSuppressedException(second);
    assertThat(calls).containsExactly("last");
  }

  @Test
  void linksRunOneWay() {
    CancellationSource cancelled = CancellationSource.linkedTo(token);
    CancellationSource following = CancellationSource.linkedTo(CancellationToken.none(), token);
    CancellationSource closed = CancellationSource.linkedTo(token);
    cancelled.cancel();
    closed.close();
    assertThat(token.isCancelled()).isFalse();
    source.cancel();
    assertThat(following.token().isCancelled()).isTrue();
    assertThat(closed.token().isCancelled()).isFalse();
    assertThat(CancellationSource.linkedTo(token).token().isCancelled()).isTrue();
  }

  @Test
  void longChainOfLinksIsCancelledToItsEnd() {
    CancellationToken last = token;
    for (int link = 0; link < 50_000; link++) {
      last = CancellationSource.linkedTo(last).token();
    }
    source.cancel();
    assertThat(last.isCancelled()).isTrue();
  }

  @Test
  void longLivedTokenKeepsNothingThatWasClosed() {
    CancellationSource linked = CancellationSource.linkedTo(token);
    TaskGroup group = TaskGroup.open(token);
    linked.cancelAfter(Duration.ofDays(1));
    group.cancelAfter(Duration.ofDays(1));
    List<WeakReference<?>> references =
        List.of(new WeakReference<>(linked), new WeakReference<>(group));
    linked.close();
    group.close();
    linked = null;
    group = null;
    references.forEach(Fixtures::awaitCollection);
    Scheduler.current().close();
  }

  @Test
  void aCallbackThatBlocksDelaysNoOtherDeadline() throws InterruptedException {
    Event secondExpired = new Event();
    Event firstReturned = new Event();
    try (CancellationSource first = new CancellationSource();
        CancellationSource second = new CancellationSource()) {
      second.token().onCancel(secondExpired::set);
      first
          .token()
          .onCancel(
              () -> {
                second.cancelAfter(Duration.ofMillis(1));
                Fixtures.eventually(secondExpired::isSet);
                firstReturned.set();
              });
      first.cancelAfter(Duration.ofMillis(1));
      firstReturned.await();
      assertThat(second.token().isCancelled()).isTrue();
    }
  }
}
