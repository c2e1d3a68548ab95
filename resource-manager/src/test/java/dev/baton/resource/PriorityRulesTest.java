package dev.baton.resource;

import static dev.baton.resource.Simulation.MILLISECOND;
import static dev.baton.resource.Simulation.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Simulation.Player;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule of priorities, in simulated time. */
class PriorityRulesTest {
  private static Simulation cores(int count) {
    return new Simulation(Topology.uniform(1, count));
  }

  private static SchedulerPolicy.Builder background() {
    return SchedulerPolicy.background().toBuilder();
  }

  @Test
  void aHigherPriorityStartsAtOnceAndTheLowerGivesWayAtItsNextBoundary() {
    Simulation simulation = cores(4);
    Player background = simulation.add(background()).flood();
    Player urgent = simulation.add().want(3);
    assertThat(urgent.cpus()).hasSize(3);
    assertThat(urgent.proxy.overshoots()).isEqualTo(3);

    simulation.step();
    assertThat(background.held).hasSize(1);
    assertThat(background.cpus().union(urgent.cpus())).hasSize(4);
    urgent.want(0);
    simulation.step();
    simulation.step();
    assertThat(background.held).hasSize(4);
  }

  @Test
  void theLowestPriorityGivesWayFirstAndMinimumsNever() {
    Simulation simulation = cores(3);
    Player assured = simulation.add(background().minConcurrency(1)).want(1);
    Player lowest = simulation.add(background()).want(1);
    Player low = simulation.add(policy().contextPriority(3)).want(1);
    Player urgent = simulation.add().want(1);
    assertThat(urgent.cpus()).isEqualTo(lowest.cpus());
    assertThat(urgent.flood().cpus()).isEqualTo(lowest.cpus().union(low.cpus()));
    simulation.run(100);
    assertThat(assured.recalls).isZero();
  }

  @Test
  void aGuestOfAHigherPriorityFindsACore() {
    Simulation simulation = cores(1);
    Player background = simulation.add(background()).flood();
    assertThat(simulation.add(background()).proxy.tryAcquire()).isNull();
    assertThat(simulation.add().proxy.tryAcquire()).isNotNull();
    assertThat(background.recalls).isEqualTo(1);
  }

  @Test
  void aLongChoreBesideOccasionalRequestsNeverDelaysThem() {
    Simulation simulation = cores(2);
    Player background = simulation.add(background());
    background.choreLength = 10_000 * MILLISECOND;
    background.flood();
    Player urgent = simulation.add();
    for (int request = 0; request < 200; request++) {
      assertThat(urgent.want(2).held).hasSize(2);
      simulation.run(3);
      urgent.want(0);
      simulation.run(2);
    }
    assertThat(urgent.recalls).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void besideAFloodTheLowestPriorityGetsRareTurnsWhateverItsWeight(int count) {
    Simulation simulation = cores(count);
    simulation.add().flood();
    Player background = simulation.add(background().weight(1_000)).flood();
    simulation.run(3_000);
    assertThat(background.longestWait).isBetween(200 * MILLISECOND, 270 * MILLISECOND);
    assertThat(background.cpuTime).isBetween(60 * MILLISECOND, 150 * MILLISECOND);
  }

  /** It may hold a lock, and the kernel hardly runs it while the CPU is wanted. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8})
  void aChoreThatStaysDisplacedGetsTurnsWithACpuToItself(int count) {
    Simulation simulation = cores(count);
    Player background = simulation.add(background());
    background.choreLength = 10_000 * MILLISECOND;
    background.flood();
    Player urgent = simulation.add().flood();
    long undisturbed = 0;
    for (long time = 0; time < 1_100 * MILLISECOND; time += Simulation.STEP) {
      simulation.step();
      undisturbed += urgent.held.size() < count ? Simulation.STEP : 0;
    }
    assertThat(undisturbed).isBetween(4 * 7 * MILLISECOND, 4 * 12 * MILLISECOND);
  }

  @Test
  void weightsShareWhatAHigherPriorityLeaves() {
    Simulation simulation = cores(2);
    Player urgent = simulation.add().want(1);
    Player light = simulation.add(background()).flood();
    Player heavy = simulation.add(background().weight(3)).flood();
    simulation.run(3_000);
    assertThat((double) heavy.cpuTime / light.cpuTime).isCloseTo(3, withinPercentage(5));
    assertThat(urgent.recalls).isZero();
  }
}
