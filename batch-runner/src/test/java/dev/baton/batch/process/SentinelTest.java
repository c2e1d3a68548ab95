package dev.baton.batch.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SentinelTest {
  @Test
  void endsAJobWhoseRunnerDiedBeforeLearningItsGroup() throws IOException {
    assumeTrue(Libc.isAvailable());
    JobMark longest = new JobMark(-ProcessHandle.current().pid(), -1);
    Child job;
    // To the sentinel, closing looks the same as the runner's death.
    try (Sentinel sentinel = Sentinel.post(Spawner.locate("bash"), Duration.ofMillis(500))) {
      sentinel.expect(1, longest);
      sentinel.expect(2, new JobMark(longest.run(), 2));
      job =
          Spawner.create()
              .spawn(
                  List.of(Spawner.locate("sleep"), "30"),
                  Map.of(longest.variable(), longest.value()));
    }

    Sink nowhere = (bytes, length) -> {};
    assertThat(job.await(nowhere, nowhere).signal()).isEqualTo(Libc.SIGTERM);
  }
}
