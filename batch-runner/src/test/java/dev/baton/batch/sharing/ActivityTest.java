package dev.baton.batch.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.placement.Demand;
import dev.baton.batch.placement.Placement;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ActivityTest {
  private static final BitSet THREE_CPUS = BitSet.valueOf(new long[] {7});

  private final Activity activity = new Activity(THREE_CPUS, after(0, 0, 0, 0));

  @Test
  void aCpuIsBusyOnlyWithOthersWork() {
    for (int second = 1; second <= 3; second++) {
      assertThat(activity.isCrowded(List.of(1))).isFalse();
      activity.credit(on(0), 1000);
      activity.credit(on(1), 500);
      activity.endPeriod(after(second, 100, 100, 0), 0);
      assertThat(activity.busy().stream()).containsExactly(1);
    }
    assertThat(activity.isCrowded(List.of(0))).isFalse();
    assertThat(activity.isCrowded(List.of(1))).isTrue();
  }

  @Test
  void otherRunnersCpusCountAsUnusedOnlyAfterAWhile() {
    for (int second = 1; second <= 8; second++) {
      assertThat(activity.unusedCpus()).isZero();
      activity.endPeriod(after(second, 100, 3, 0), 3);
    }
    assertThat(activity.unusedCpus()).isEqualTo(2);
  }

  private static Placement on(int cpu) {
    return new Placement(new Demand(1, 0, 0), 1, List.of(cpu), List.of(0), new TreeMap<>(), true);
  }

  private static CpuTimes after(int seconds, int... busyPercent) {
    StringBuilder stat = new StringBuilder("cpu  1 2 3 4 5\n");
    for (int cpu = 0; cpu < busyPercent.length; cpu++) {
      stat.append(
          "cpu%d %d 0 0 %d 0 0 0 9\n"
              .formatted(cpu, seconds * busyPercent[cpu], seconds * (100 - busyPercent[cpu])));
    }
    return CpuTimes.parse(seconds * 1_000_000_000L, stat.toString());
  }
}
