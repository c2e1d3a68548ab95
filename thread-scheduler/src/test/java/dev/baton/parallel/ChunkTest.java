package dev.baton.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.Event;
import dev.baton.Scheduler;
import dev.baton.thread.Fixtures;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What no body can bring about at will: these tests write kernels, or the past, themselves. */
class ChunkTest {
  @RegisterExtension final Fixtures fixtures = new Fixtures();

  /** The kernel is what a compiler may make of one, as far as the memory model goes. */
  @Test
  void aKernelThatKeepsItsLimitAcrossAWaitFailsTheLoop() {
    Event taken = new Event();
    Loop.Kernel kernel =
        (loops, chunk) -> {
          int limit = chunk.limit;
          for (int index = chunk.index; index < limit; index = chunk.next(index)) {
            if (index == 3) {
              taken.await();
            } else if (index == 4) {
              taken.set();
            }
          }
        };
    try (Scheduler.Attachment attached = fixtures.createUnwatched(1).attach()) {
      assertThatThrownBy(() -> Loop.run(0, 10, Partitioning.STATIC, kernel, kernel))
          .isInstanceOf(InternalError.class)
          .hasMessageContaining("run twice");
    }
  }

  @Test
  void aWholeChunkStaysWholeIfItsOwnerIsHeldUpBeforeItBegins() {
    Event taken = new Event();
    List<String> chunks = new CopyOnWriteArrayList<>();
    Loop.WholeChunkKernel kernel =
        (loops, chunk) -> {
          if (chunk.start == 0) {
            taken.await();
          }
          chunks.add(chunk.first + "-" + chunk.limit);
          chunk.index = chunk.limit;
          taken.set();
        };
    try (Scheduler.Attachment attached = fixtures.create(1).attach()) {
      Loop.run(0, 20, Partitioning.fixed(10), kernel, kernel);
    }
    assertThat(chunks).containsExactlyInAnyOrder("0-10", "10-20");
  }

  @Test
  void cheapIterationsDoNotGrowAChunkThatCouldHoldAllTheCostlyOnes() {
    Pace pace = new Pace();
    assertThat(quantumAfterQuickChunks(pace, 100_000)).isLessThan(100_000 / 500);
    pace.record(100_000, 20_000_000);
    assertThat(quantumAfterQuickChunks(pace, 100_000)).isLessThan(100_000 / 200);
  }

  @Test
  void aBodyThatHasBeenCostlyStillGetsLargeChunksOfALongLoop() {
    Pace pace = new Pace();
    pace.record(1, 1_000_000_000);
    assertThat(quantumAfterQuickChunks(pace, 10_000_000)).isGreaterThan(5_000);
  }

  private static int quantumAfterQuickChunks(Pace pace, long count) {
    ChunkSizes sizes = new ChunkSizes(Partitioning.AUTOMATIC, pace, count);
    int quantum = sizes.firstQuantum(/* brief= */ false);
    for (int chunk = 0; chunk < 20; chunk++) {
      quantum = sizes.nextQuantum(quantum, quantum, /* nanos= */ 100);
    }
    return quantum;
  }
}
