package dev.baton.thread;

import static dev.baton.thread.Fixtures.eventually;
import static dev.baton.thread.Fixtures.machine;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.contexts.ThreadLimit;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The limit that all of a process's schedulers share. */
class ThreadLimitTest {
  private static final OptionalLong NONE = OptionalLong.empty();

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  private final ThreadLimit limit = new ThreadLimit(4);
  private final Environment environment =
      new Environment(machine(1, 2)) {
        @Override
        public ThreadLimit threadLimit() {
          return limit;
        }
      };

  private final Warnings warnings = new Warnings();

  @AfterEach
  void restoreLogging() {
    warnings.close();
  }

  private Scheduler create() {
    return fixtures.create(environment, SchedulerPolicy.builder().keepAlive(Duration.ofDays(1)));
  }

  @Test
  void containerLimitsLowerIt() {
    assertThat(ThreadLimit.within(NONE, NONE)).isEqualTo(2_048);
    assertThat(ThreadLimit.within(OptionalLong.of(256L << 20), NONE)).isEqualTo(512);
    assertThat(ThreadLimit.within(OptionalLong.of(256L << 20), OptionalLong.of(100))).isEqualTo(50);
    assertThat(ThreadLimit.within(NONE, OptionalLong.of(1))).isEqualTo(1);
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // Closing is what waits for them.
  void everySchedulerMayHaveOneThreadEvenAtTheLimit() {
    Scheduler greedy = create();
    Event open = new Event();
    AtomicInteger begun = new AtomicInteger();
    for (int task = 0; task < 10; task++) {
      greedy.submit(() -> begun.incrementAndGet() > 0 && open.await(Duration.ofDays(1)));
    }
    eventually(() -> begun.get() == 4 && greedy.metrics().contextLimitHits() > 0);
    eventually(() -> warnings.mention("the process's (4)"));
    create().execute(open::set);
    greedy.close();
    assertThat(begun).hasValue(10);
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // The fixtures stop them.
  void aSchedulerHasThreadsForItsCoresOrItsTasksInFlightWhateverOthersHold() throws Exception {
    Scheduler greedy = create();
    for (int task = 0; task < 10; task++) {
      greedy.submit(() -> new Event().await(Duration.ofDays(1)));
    }
    eventually(() -> greedy.metrics().contextLimitHits() > 0);
    meet(create(), 2);
    meet(fixtures.create(environment, SchedulerPolicy.fixedPool(9).toBuilder()), 9);
    assertThat(greedy.schedule(() -> "timeout", 1, MILLISECONDS).get()).isEqualTo("timeout");
  }

  private static void meet(Scheduler scheduler, int tasks) throws Exception {
    CyclicBarrier all = new CyclicBarrier(tasks);
    Callable<Integer> meet = all::await;
    for (Future<Integer> arrival : scheduler.invokeAll(Collections.nCopies(tasks, meet))) {
      assertThat(arrival.get()).isBetween(0, tasks - 1);
    }
  }

  @Test
  void oneSchedulersSparesMakeWayForAnothersWork() throws Exception {
    for (Scheduler scheduler : List.of(create(), create())) {
      meet(scheduler, 4);
    }
  }
}
