package dev.baton.thread.tenants;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Action;
import dev.baton.Cancellation;
import dev.baton.Event;
import dev.baton.MessageLoop;
import dev.baton.Parallel;
import dev.baton.ScheduleGroup;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.thread.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Cancelling a schedule group as a whole. */
class GroupCancellationTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  static Stream<SchedulerPolicy> policies() {
    return Stream.of(
        SchedulerPolicy.defaults(),
        SchedulerPolicy.builder().protocol(SchedulingProtocol.FAIR).build(),
        SchedulerPolicy.fixedPool(2),
        SchedulerPolicy.serial());
  }

  @ParameterizedTest
  @MethodSource("policies")
  void endsItsRunningTasksAndNoOthers(SchedulerPolicy policy) throws Exception {
    Scheduler scheduler = fixtures.create(2, policy.toBuilder());
    ScheduleGroup acme = scheduler.createGroup("acme");
    CountDownLatch begun = new CountDownLatch(1);
    Action sleeper =
        () -> {
          begun.countDown();
          new Event().await();
        };
    Action spinner =
        () -> {
          while (true) {
            Cancellation.check();
          }
        };
    Future<?> running = acme.submit(() -> Parallel.invoke(sleeper, spinner));
    begun.await();

    assertThat(acme.cancel()).isEmpty();
    assertThatThrownBy(running::get).hasCauseInstanceOf(CancellationException.class);
    assertThat(acme.isCancelled()).isTrue();
    assertThatThrownBy(() -> acme.execute(() -> {}))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessage("Group acme has been cancelled");
    assertThat(scheduler.submit(() -> Parallel.reduceInt(0, 99, 0, one -> 1, Integer::sum)).get())
        .isEqualTo(99);
  }

  @ParameterizedTest
  @MethodSource("policies")
  void handsBackWhatItsTasksSubmittedAndFreesTheirSlots(SchedulerPolicy policy) throws Exception {
    Scheduler scheduler = fixtures.createUnwatched(1, policy.toBuilder());
    ScheduleGroup acme = scheduler.createGroup("acme");
    AtomicInteger runs = new AtomicInteger();
    List<Future<?>> futures = new ArrayList<>();
    Callable<List<Runnable>> canceller =
        () -> {
          for (int task = 0; task < 3; task++) {
            futures.add(scheduler.submit(runs::incrementAndGet));
          }
          return acme.cancel();
        };
    assertThat(acme.submit(canceller).get()).isEqualTo(futures);
    assertThat(futures).allMatch(Future::isCancelled);
    assertThat(scheduler.submit(runs::get).get()).isZero();
  }

  @Test
  void aTaskThatItsWaiterStartsIsStillItsOwnGroups() {
    Scheduler scheduler = fixtures.create(1);
    ScheduleGroup acme = scheduler.createGroup("acme");
    Callable<Boolean> cancelsItself =
        () -> {
          acme.cancel();
          return Cancellation.isRequested();
        };
    assertThat(scheduler.invoke(() -> acme.submit(cancelsItself).get())).isTrue();
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // It reads both futures.
  void timersAndMessagesThatItsTasksSetAreTheSchedulers() throws Exception {
    Scheduler scheduler = fixtures.create(1);
    ScheduleGroup acme = scheduler.createGroup("acme");
    MessageLoop loop = scheduler.createLoop("shared");
    CompletableFuture<Boolean> message = new CompletableFuture<>();
    Callable<Future<Boolean>> setter =
        () -> {
          loop.execute(() -> message.complete(Cancellation.isRequested()));
          Future<Boolean> timer =
              scheduler.schedule(Cancellation::isRequested, 1, TimeUnit.MILLISECONDS);
          acme.cancel();
          return timer;
        };
    assertThat(acme.submit(setter).get().get()).isFalse();
    assertThat(message.get()).isFalse();
  }

  @Test
  void aTaskThatRunsOnItsWaitersThreadIsStillItsOwnGroups() throws Exception {
    Scheduler scheduler = fixtures.create(1, SchedulerPolicy.builder().maxContexts(1));
    ScheduleGroup acme = scheduler.createGroup("acme");
    Callable<Boolean> cancelsItself =
        () -> {
          acme.cancel();
          return Cancellation.isRequested();
        };
    Callable<List<Boolean>> waiter =
        () -> List.of(acme.submit(cancelsItself).get(), Cancellation.isRequested());
    assertThat(scheduler.createGroup("other").submit(waiter).get()).containsExactly(true, false);
  }
}
