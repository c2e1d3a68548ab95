package dev.baton.thread;

import static dev.baton.thread.Fixtures.computeUntil;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SchedulingProtocol;
import dev.baton.waiting.ExecutionContext;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Where stealable tasks stand in a search. */
class StealOrderTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @ParameterizedTest
  @EnumSource
  void aGroupGivesRunnableContextsThenLightweightThenStealableTasks(SchedulingProtocol protocol) {
    Scheduler scheduler = fixtures.createUnwatched(1, protocol);
    List<String> order = new CopyOnWriteArrayList<>();
    Event resume = new Event();
    Event finished = new Event();
    scheduler.invoke(
        () -> {
          try (TaskGroup group = TaskGroup.open()) {
            group.run(
                () -> {
                  group.run(() -> order.add("older stealable"));
                  group.run(
                      () -> {
                        order.add("newer stealable");
                        finished.set();
                      });
                  scheduler.execute(() -> order.add("lightweight"));
                  resume.set();
                  finished.await();
                });
            resume.await();
            order.add("runnable");
            finished.await();
            group.await();
          }
          return null;
        });
    assertThat(order)
        .containsExactly("runnable", "lightweight", "older stealable", "newer stealable");
  }

  /** One task runs on each of four nodes in a line; three fork, and the one on node 3 ends. */
  @Test
  void aThiefRobsTheNearestNodeFirst() {
    Scheduler scheduler = fixtures.create(new Unwatched(4, 1), SchedulerPolicy.builder());
    List<Integer> victims = new CopyOnWriteArrayList<>();
    AtomicInteger arrived = new AtomicInteger();
    AtomicInteger forked = new AtomicInteger();
    scheduler.invoke(
        () -> {
          try (TaskGroup group = TaskGroup.open()) {
            for (int task = 0; task < 4; task++) {
              group.run(
                  () -> {
                    int node = ExecutionContext.current().node();
                    arrived.incrementAndGet();
                    computeUntil(() -> arrived.get() == 4);
                    if (node == 3) {
                      computeUntil(() -> forked.get() == 3);
                      return;
                    }
                    group.run(() -> victims.add(node));
                    group.run(() -> victims.add(node));
                    forked.incrementAndGet();
                    computeUntil(() -> victims.size() == 6);
                  });
            }
            group.await();
          }
          return null;
        });
    assertThat(victims).containsExactly(2, 2, 1, 1, 0, 0);
  }
}
