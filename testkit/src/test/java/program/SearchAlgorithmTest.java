package program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.policy.SchedulerPolicy;
import dev.baton.policy.SearchAlgorithm;
import dev.baton.testkit.TestScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What a policy's search algorithm is told on a virtual clock. */
class SearchAlgorithmTest {
  @Test
  void aSearchAlgorithmSeesWaitsInVirtualTime() {
    List<Duration> waits = new ArrayList<>();
    SearchAlgorithm recorder =
        new SearchAlgorithm() {
          @Override
          public <G extends Candidate> G choose(List<G> ready) {
            ready.forEach(group -> waits.add(Duration.ofNanos(group.longestWaitNanos())));
            return ready.get(0);
          }
        };
    TestScheduler.replay(
        0,
        test -> {
          try (Scheduler limited =
              Scheduler.create(
                  SchedulerPolicy.builder().maxInFlight(1).searchAlgorithm(recorder).build())) {
            Event gate = new Event();
            Future<Boolean> unused =
                limited.submit(
                    () -> {
                      gate.await();
                      return true;
                    });
            limited.createGroup("early").execute(() -> {});
            test.advance(Duration.ofHours(1));
            limited.createGroup("late").execute(() -> {});
            test.advance(Duration.ofHours(1));
            gate.set();
          }
        });
    assertThat(waits).startsWith(Duration.ofHours(2), Duration.ofHours(1));
  }
}
