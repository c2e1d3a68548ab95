package dev.baton.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.Scheduler;
import dev.baton.TaskGroup;
import dev.baton.thread.Fixtures;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SplitterTest {
  /** So many that no heap has room for a growing batch on each. */
  private static final int PROCESSORS = 1 << 24;

  @RegisterExtension final Fixtures fixtures = new Fixtures();

  @Test
  void aCancellationEndsTheReadingOfABatch() {
    AtomicInteger read = new AtomicInteger();
    try (Scheduler.Attachment attached = fixtures.create(1).attach();
        TaskGroup group = TaskGroup.open()) {
      Stream<Integer> source = Stream.generate(read::incrementAndGet).peek(n -> group.cancel());
      group.run(() -> new Splitter<>(source.spliterator(), PROCESSORS, new Pace()).next());
      assertThat(group.awaitStatus()).isEqualTo(TaskGroup.Status.CANCELLED);
    }
    assertThat(read).hasValue(1);
  }
}
