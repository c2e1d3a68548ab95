package dev.baton.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.policy.SchedulerPolicy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Weights, on a made-up clock: each chore is charged a length, and nothing runs. */
class GroupSharesTest {
  private static final long MICROSECOND = 1_000;

  private final SchedulingRing ring =
      new SchedulingRings(List.of(0), (from, to) -> 0, SchedulerPolicy.defaults()).first();
  private final GroupCursor cursor = new GroupCursor(ring);
  private final Map<GroupQueues, Long> lengths = new HashMap<>();

  private GroupQueues flood(int weight, long choreNanos) {
    GroupQueues group = ring.createGroup("flood", GroupQueues.ANYWHERE, null);
    group.setWeight(weight);
    group.offer(() -> {});
    lengths.put(group, choreNanos);
    return group;
  }

  private void run(long nanos) {
    for (long left = nanos; left > 0; ) {
      GroupQueues group = cursor.next(Wanted.ANY);
      group.charge(lengths.get(group));
      group.meter.busyNanos.addAndGet(lengths.get(group));
      left -= lengths.get(group);
    }
  }

  @ParameterizedTest
  @CsvSource({"3,100,1,1000", "3,1000,1,100", "3000,10,1000,5000", "100,10,1,10", "1,50000,1,20"})
  void timeFollowsWeightWhateverTheChoresLengths(
      int weight, long micros, int otherWeight, long otherMicros) {
    GroupQueues one = flood(weight, micros * MICROSECOND);
    GroupQueues other = flood(otherWeight, otherMicros * MICROSECOND);
    run(5_000_000 * MICROSECOND);
    assertThat((double) one.meter.busyNanos.get() / other.meter.busyNanos.get())
        .isCloseTo((double) weight / otherWeight, Percentage.withPercentage(5));
  }

  @Test
  void aGroupNeitherSavesUpWhileIdleNorOwesForRunningAlone() {
    GroupQueues early = flood(1, 100 * MICROSECOND);
    run(1_000_000 * MICROSECOND);
    long before = early.meter.busyNanos.get();
    flood(1, 100 * MICROSECOND);
    run(10_000 * MICROSECOND);
    assertThat(early.meter.busyNanos.get() - before).isBetween(4_000_000L, 6_000_000L);
  }

  @Test
  void oneVeryLongChoreShutsItsGroupOutOnlyBriefly() {
    GroupQueues slow = flood(1, 100 * MICROSECOND);
    flood(1, 100 * MICROSECOND);
    slow.charge(60_000_000 * MICROSECOND);
    long before = slow.meter.busyNanos.get();
    run(110_000 * MICROSECOND);
    assertThat(slow.meter.busyNanos.get()).isGreaterThan(before);
  }

  /** At a weight of 1 the clocks wrap around every five hours. */
  @Test
  void sharesHoldAcrossAWrapAround() {
    GroupQueues heavy = flood(3, 90_000 * MICROSECOND);
    GroupQueues light = flood(1, 30_000 * MICROSECOND);
    run(Duration.ofDays(2).toNanos());
    assertThat((double) heavy.meter.busyNanos.get() / light.meter.busyNanos.get())
        .isCloseTo(3, Percentage.withPercentage(1));
  }
}
