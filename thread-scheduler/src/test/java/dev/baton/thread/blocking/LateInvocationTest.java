package dev.baton.thread.blocking;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Fixtures;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LateInvocationTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Test
  void isRejectedAfterShutdownWhileEverySlotIsTaken() throws Exception {
    Scheduler scheduler = fixtures.create(1, SchedulerPolicy.builder().maxInFlight(1));
    Event end = new Event();
    Future<?> holder =
        scheduler.submit(
            () -> {
              end.await();
              return 0;
            });
    scheduler.shutdown();
    List<Callable<Integer>> late = List.of(() -> 1);
    assertThatThrownBy(() -> scheduler.invokeAll(late))
        .isInstanceOf(RejectedExecutionException.class);
    assertThatThrownBy(() -> scheduler.invokeAny(late))
        .isInstanceOf(RejectedExecutionException.class);
    end.set();
    holder.get();
  }
}
