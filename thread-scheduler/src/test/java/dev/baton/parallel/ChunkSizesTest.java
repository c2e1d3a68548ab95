package dev.baton.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The sizes of chunks, given a body's past. */
class ChunkSizesTest {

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
