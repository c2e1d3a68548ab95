package dev.baton.batch.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions.Layout;
import dev.baton.batch.spec.JobSpec;
import dev.baton.resource.Budget;
import dev.baton.resource.Topology;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DivisionTest {
  private static final Machine MACHINE =
      Machine.of(Topology.uniform(4, 256), Budget.whole(Topology.uniform(4, 256)))
          .withMemoryLimit(100);

  @Test
  void aRunnerTakesWhatIsFreeButLeavesAWaitingOneItsShare() {
    assertThat(cpusBeside(cpus(24, 0))).isEqualTo(1000);
    assertThat(cpusBeside(cpus(0, 5000))).isEqualTo(512);
    assertThat(cpusBeside(cpus(0, 10))).isEqualTo(1014);
    assertThat(cpusBeside(cpus(1000, 24))).isEqualTo(24);
    assertThat(cpusBeside(cpus(24, 0), cpus(100, 900))).isEqualTo(500);
  }

  @Test
  void aRunnerThatWillNotMakeRoomIsNotWaitedFor() {
    assertThat(cpusBeside(holding(true, new Share(2000, 0, 0), Share.NONE, 0))).isEqualTo(512);
  }

  @Test
  void aQuotaIsDividedToo() {
    assertThat(allowance(MACHINE.limitedTo(8), cpus(0, 0), cpus(2, 6)).cpus()).isEqualTo(4);
  }

  @Test
  void aLargeJobGetsItsMemoryInTurn() {
    Holding waiting = memory(0, 80, 5);
    assertThat(allowance(MACHINE, memory(30, 0, 9), waiting).memory()).isEqualTo(20);
    assertThat(allowance(MACHINE, memory(0, 0, 9), waiting).memory()).isEqualTo(20);
    assertThat(allowance(MACHINE, memory(0, 0, 1), memory(0, 80, 5)).memory()).isEqualTo(100);
    // No room that this runner could make would be enough.
    assertThat(allowance(MACHINE, memory(0, 0, 9), waiting, memory(70, 0, 0)).memory())
        .isEqualTo(30);
  }

  @Test
  void jobsAvoidTakenAndBusyCpusAndBeyondTheAllowanceAreNotPinned() {
    Topology small = Topology.uniform(2, 2);
    Placer placer = new Placer(Machine.of(small, Budget.whole(small)), Layout.COMPACT, 0);
    placer.allow(new Allowance(3, 2, 0, Long.MAX_VALUE, bits(0), bits(1), Map.of()));
    Demand one = new Demand(1, 0, JobSpec.ANY_NODE);
    assertThat(Stream.generate(() -> placer.place(one, null)).takeWhile(Objects::nonNull))
        .allMatch(Placement::pinned)
        .flatMap(Placement::cpus)
        .containsExactly(2, 3, 1);

    placer.allow(new Allowance(3, 2, 4, Long.MAX_VALUE, bits(0), bits(1), Map.of()));
    assertThat(placer.place(one, null)).extracting(Placement::pinned).isEqualTo(false);
  }

  @Test
  void anEvenShareIsOfWhatTheOtherRunnersLeave() {
    Placer placer = new Placer(MACHINE, Layout.COMPACT, 4);
    placer.allow(allowance(MACHINE, cpus(0, 0), cpus(0, 5000)));
    assertThat(placer.width(new Demand(256, 0, JobSpec.ANY_NODE, true))).isEqualTo(128);
  }

  private static long cpusBeside(Holding... peers) {
    return allowance(MACHINE, cpus(0, 0), peers).cpus();
  }

  private static Allowance allowance(Machine machine, Holding own, Holding... peers) {
    return new Division(machine, own, List.of(peers)).allowance(0, new BitSet(), 0);
  }

  private static Holding cpus(long held, long wanted) {
    return holding(false, new Share(held, wanted, 1), Share.NONE, 0);
  }

  private static Holding memory(long held, long wanted, long since) {
    return holding(false, Share.NONE, new Share(held, wanted, wanted), since);
  }

  private static Holding holding(boolean insists, Share cpus, Share memory, long since) {
    return new Holding(1, 1, insists, MACHINE.cpus(), new BitSet(), cpus, memory, Map.of(), since);
  }

  private static BitSet bits(int cpu) {
    return BitSet.valueOf(new long[] {1L << cpu});
  }
}
