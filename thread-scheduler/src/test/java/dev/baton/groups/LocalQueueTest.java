package dev.baton.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.policy.SchedulerPolicy;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalQueueTest {
  /** An accept loop submits for ever, and never comes back to its queue. */
  @Test
  void anOwnerThatOnlyPushesKeepsNoSegmentThatThievesHaveEmptied() {
    LocalQueue queue =
        new LocalQueue(
            new SchedulingRings(List.of(0), (from, to) -> 0, SchedulerPolicy.defaults())
                .first()
                .defaultGroup(),
            4);
    queue.push(() -> {});
    for (int round = 0; round < 100; round++) {
      queue.push(() -> {});
      assertThat(queue.poll()).isNotNull();
      assertThat(queue.isShort()).isTrue();
    }
    assertThat(queue.take()).isNotNull();
    assertThat(queue.take()).isNull();
  }
}
