package dev.baton.thread.blocking;

import static dev.baton.thread.Fixtures.eventually;
import static dev.baton.thread.Fixtures.machine;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Action;
import dev.baton.Context;
import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.SchedulerMetrics;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.thread.Environment;
import dev.baton.thread.Gauge;
import dev.baton.thread.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ContextLimitTest extends EveryShape {
  private void hundredWaitersFinish(Scheduler limited, int mostThreads) throws Exception {
    Event open = new Event();
    Gauge waiting = new Gauge();
    List<Future<?>> tasks = new ArrayList<>();
    for (int task = 0; task < 100; task++) {
      tasks.add(start(limited, () -> waiting.during(open::await)));
    }
    eventually(() -> waiting.now() == mostThreads && limited.metrics().contextLimitHits() > 0);
    eventually(() -> limited.metrics().activeProcessors() == 0);
    open.set();
    awaitAll(tasks);
    assertThat(waiting.peak()).isEqualTo(mostThreads);
  }

  @Test
  void atThePolicysLimitAWaitJustWaitsAndThatIsReported() throws Exception {
    try (Warnings warnings = new Warnings()) {
      hundredWaitersFinish(create(SchedulerPolicy.builder().name("capped").maxContexts(8)), 8);
      eventually(() -> warnings.mention("Scheduler capped can have no more than"));
    }
  }

  @Test
  void atTheLimitAYielderStarvesNoOtherGroupsContext() throws Exception {
    Scheduler limited =
        fixtures.create(1, SchedulerPolicy.builder().protocol(protocol).maxContexts(2));
    Event open = new Event();
    Event resumed = new Event();
    FutureTask<Boolean> waiter =
        new FutureTask<>(
            () -> {
              open.await();
              resumed.set();
              return true;
            });
    limited.createGroup("later").execute(waiter);
    eventually(() -> limited.metrics().blockedContexts() == 1);
    Action yielder =
        () -> {
          limited.execute(() -> {}); // Stays queued, and so keeps the search in this group.
          for (int turn = 0; turn < 100; turn++) {
            Context.yieldNow();
          }
          open.set();
          while (!resumed.isSet()) {
            Context.yieldNow();
          }
        };
    try (Warnings unused = new Warnings()) {
      awaitAll(List.of(start(limited, yielder), waiter));
    }
  }

  @Test
  @Tag("platform-contexts")
  void refusedThreadsLoseNoWorkAndAreTriedAgain() throws Exception {
    AtomicInteger allowance = new AtomicInteger(3);
    Environment stingy =
        new Environment(machine(1, processors)) {
          @Override
          public void start(Thread worker) {
            if (allowance.getAndUpdate(left -> Math.max(0, left - 1)) == 0) {
              throw new OutOfMemoryError("unable to create native thread");
            }
            super.start(worker);
          }
        };
    try (Warnings warnings = new Warnings()) {
      Scheduler refused =
          fixtures.create(
              stingy,
              SchedulerPolicy.builder().name("refused").protocol(protocol).keepAlive(NEVER));
      hundredWaitersFinish(refused, 3);

      CyclicBarrier five = new CyclicBarrier(5);
      List<Future<?>> tasks = new ArrayList<>();
      for (int task = 0; task < 5; task++) {
        tasks.add(start(refused, five::await));
      }
      eventually(() -> five.getNumberWaiting() == 3);
      allowance.set(2);
      awaitAll(tasks);
      eventually(() -> warnings.mention("Scheduler refused"));
    }
  }

  @Test
  @Tag("platform-contexts")
  void spareContextsAreReusedAndThenRetire() throws Exception {
    Scheduler thrifty = create(SchedulerPolicy.builder().keepAlive(Duration.ofMillis(20)));
    for (Scheduler each : List.of(scheduler, scheduler, thrifty)) {
      CyclicBarrier all = new CyclicBarrier(12);
      awaitAll(
          IntStream.range(0, 12)
              .mapToObj(task -> start(each, () -> Context.blocking(() -> all.await())))
              .toList());
      eventually(() -> each.metrics().spareContexts() == each.metrics().contexts());
    }
    SchedulerMetrics metrics = scheduler.metrics();
    assertThat(metrics.contexts() - metrics.revocations()).isLessThanOrEqualTo(12 + processors);
    eventually(() -> thrifty.metrics().contexts() == 0);
    assertThat(thrifty.invoke(() -> "again")).isEqualTo("again");
  }
}
