package dev.baton.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ChunkPaceTest {
  private final ChunkPace pace = new ChunkPace(0);
  private long now;

  private int sizeAfter(int jobs, long nanosPerItem, long waitNanos) {
    for (int job = 0; job < jobs; job++) {
      ChunkPace.Sample sample = new ChunkPace.Sample(pace.size(), now, pace.size() * nanosPerItem);
      pace.jobEnded(sample);
      now += sample.nanos() + waitNanos;
      pace.resultsTaken(sample, now);
    }
    return pace.size();
  }

  @Test
  void fitsTheCostOfAnItem() {
    assertThat(sizeAfter(100, 10, 0)).isEqualTo(ChunkPace.LARGEST);
    assertThat(sizeAfter(1, 1_000, 0)).isEqualTo(200);
    assertThat(pace.hasQuickItems()).isTrue();
    assertThat(sizeAfter(1, 1_000_000, 0)).isEqualTo(1);
    assertThat(pace.hasQuickItems()).isFalse();
  }

  @Test
  void doesNotGrowWhileTheFirstWindowsFill() {
    assertThat(sizeAfter(20, 10, 0)).isEqualTo(1);
  }

  @Test
  void shrinksBeforeASlowStageAndRecovers() {
    sizeAfter(100, 10, 0);
    assertThat(sizeAfter(10, 10, 5_000_000)).isEqualTo(1);
    assertThat(sizeAfter(100, 10, 0)).isEqualTo(ChunkPace.LARGEST);
  }
}
