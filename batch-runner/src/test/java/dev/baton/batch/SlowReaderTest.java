package dev.baton.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlowReaderTest {
  private static final Duration LIMIT = Duration.ofMillis(400);

  /**
   * All three jobs wait behind a reader that goes on only when the one that hangs has timed out.
   */
  @Test
  void aTimeoutLeavesOutTheTimeInWhichAJobOnlyWaitsForIt(@TempDir Path folder) throws Exception {
    Bench bench = new Bench(folder);
    bench
        .options
        .slots(3)
        .lineBuffer(true)
        .timeout(LIMIT)
        .out(
            new OutputStream() {
              @Override
              public void write(int unused) {}

              @Override
              public void write(byte[] bytes, int offset, int length) {
                while (!Files.exists(bench.file("ended"))) {
                  LockSupport.parkNanos(5_000_000);
                }
              }
            });
    BatchResult result =
        bench.run(
            Job.shell("blocked", "yes | head -n 200000; true"),
            Job.shell("finished", "echo done"),
            Job.shell("hanging", "trap ': > ended' TERM; echo started; sleep 99 & wait")
                .timeout(LIMIT.multipliedBy(2)));
    assertThat(result.failures()).map(BatchResult.Failure::title).containsExactly("hanging");
  }
}
