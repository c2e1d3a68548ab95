package dev.baton.resource;

import static dev.baton.resource.Simulation.MILLISECOND;
import static dev.baton.resource.Simulation.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Simulation.Player;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule of sharing, in simulated time. */
class SharingRulesTest {
  private static Simulation cores(int count) {
    return new Simulation(Topology.uniform(1, count));
  }

  @Test
  void aLoneSchedulerGetsEveryCoreUpToItsMaximum() {
    assertThat(cores(4).add().flood().cpus()).containsExactly(0, 1, 2, 3);
    assertThat(cores(4).add(policy().maxConcurrency(3)).flood().held).hasSize(3);
    assertThat(cores(4).add(policy().maxConcurrency(64)).flood().held).hasSize(4);
  }

  @Test
  void aRequestAtTheMaximumWaitsForTheSchedulersOwnReleaseAndNeedsNoTicks() {
    Simulation simulation = cores(2);
    Player player = simulation.add().flood();
    assertThat(player.proxy.isRequesting()).isTrue();
    assertThat(simulation.manager.rebalancer().isContended()).isFalse();

    VirtualProcessor released = player.held.remove(0);
    released.attach("state");
    player.proxy.release(released);
    assertThat(player.held).contains(released);
    assertThat(released.attachment()).isEqualTo("state");
    assertThat(player.proxy.isRequesting()).isFalse();
  }

  @Test
  void aWithdrawnRequestIsNotAnswered() {
    Player player = cores(1).add().flood();
    assertThat(player.proxy.withdraw()).isTrue();
    assertThat(player.proxy.withdraw()).isFalse();
    player.proxy.release(player.held.remove(0));
    assertThat(player.held).isEmpty();
    assertThat(player.proxy.active()).isZero();
  }

  @Test
  void releasingWhatIsNotHeldIsRefused() {
    Simulation simulation = cores(2);
    Player first = simulation.add().want(1);
    Player second = simulation.add();
    VirtualProcessor processor = first.held.get(0);
    assertThatIllegalStateException().isThrownBy(() -> second.proxy.release(processor));
    first.proxy.release(processor);
    assertThatIllegalStateException().isThrownBy(() -> first.proxy.release(processor));
  }

  @Test
  void idleCoresAreLentAtOnce() {
    Simulation simulation = cores(4);
    Player lender = simulation.add().want(4).want(0);
    simulation.step();
    Player borrower = simulation.add().flood();
    assertThat(borrower.held).hasSize(4);
    assertThat(lender.proxy.coresLent()).isEqualTo(4);
    assertThat(borrower.proxy.coresBorrowed()).isEqualTo(4);
  }

  @Test
  void onlyTheAnswerToARecallIsAHandOver() {
    Simulation simulation = cores(2);
    Player first = simulation.add().flood();
    Player second = simulation.add().flood();
    simulation.run(50);
    assertThat(first.handOvers).isZero();
    assertThat(second.handOvers).isEqualTo(1);
    assertThat(second.held).noneMatch(VirtualProcessor::isHandedOver);
  }

  @Test
  void tryAcquireTakesOnlyWhatIsFree() {
    Simulation simulation = cores(2);
    Player busy = simulation.add().want(1);
    Player helper = simulation.add();
    assertThat(helper.proxy.tryAcquire()).isNotNull();
    assertThat(helper.proxy.tryAcquire()).isNull();
    assertThat(helper.proxy.isRequesting()).isFalse();
    assertThat(busy.recalls).isZero();
  }

  @Test
  void aSchedulerThatWasQuietIsServedAtTheNextChoreBoundary() {
    Simulation simulation = cores(2);
    for (int i = 0; i < 4; i++) {
      simulation.add().flood();
    }
    Player urgent = simulation.add();
    simulation.run(100);
    for (int request = 0; request < 50; request++) {
      simulation.run(20 + request % 5);
      urgent.want(2);
      simulation.step();
      assertThat(urgent.held).isNotEmpty();
      simulation.step();
      assertThat(urgent.held).hasSize(2);
      simulation.run(1);
      urgent.want(0);
    }
  }

  @Test
  void aNewcomerCannotShutOutThoseWhoWereBusy() {
    Simulation simulation = cores(1);
    Player first = simulation.add().flood();
    simulation.add().flood();
    simulation.run(3_000);
    simulation.add().flood();
    simulation.run(500);
    assertThat(first.longestWait).isLessThan(30 * MILLISECOND);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7, 64})
  void cpuTimeFollowsWeight(int count) {
    Simulation simulation = cores(count);
    Player light = simulation.add().flood();
    Player heavy = simulation.add(policy().weight(3)).flood();
    simulation.run(100);
    simulation.resetCounts();
    simulation.run(2_000);
    assertThat((double) heavy.cpuTime / light.cpuTime).isCloseTo(3, withinPercentage(5));
  }

  @Test
  void weightsHoldAmongSchedulersConfinedToANode() {
    Simulation simulation = new Simulation(Topology.uniform(2, 2));
    Player light = simulation.add(policy().nodes(0)).flood();
    Player heavy = simulation.add(policy().nodes(0).weight(3)).flood();
    for (int i = 0; i < 5; i++) {
      simulation.add(policy().nodes(1)).flood();
    }
    simulation.run(3_000);
    assertThat((double) heavy.cpuTime / light.cpuTime).isCloseTo(3, withinPercentage(5));
    assertThat(simulation.running()).isEqualTo(4);
  }

  @Test
  void theSmallestWeightStillWaitsABoundedTime() {
    Simulation simulation = cores(2);
    simulation.add(policy().weight(1_000_000)).flood();
    Player tiny = simulation.add().flood();
    simulation.run(3_000);
    assertThat(tiny.longestWait).isBetween(100 * MILLISECOND, 270 * MILLISECOND);
  }

  @Test
  void anUnansweredRecallEndsInOneOvershootWhichIsRepaid() {
    Simulation simulation = cores(2);
    Player slow = simulation.add();
    slow.choreLength = 200 * MILLISECOND;
    slow.flood();
    simulation.run(10);
    Player waiting = simulation.add().flood();
    simulation.run(2);
    assertThat(waiting.held).isEmpty();
    simulation.run(100);
    assertThat(waiting.longestWait).isLessThan(9 * MILLISECOND);
    assertThat(waiting.held).hasSize(1);
    assertThat(waiting.proxy.overshoots()).isEqualTo(1);
    simulation.run(100);
    assertThat(simulation.running()).isEqualTo(2);
  }

  @Test
  void everySchedulerRunsEvenIfNoChoreEverEnds() {
    Simulation simulation = cores(2);
    for (int i = 0; i < 8; i++) {
      Player player = simulation.add();
      player.choreLength = Integer.MAX_VALUE * MILLISECOND;
      player.flood();
    }
    simulation.run(60);
    assertThat(simulation.players).allSatisfy(player -> assertThat(player.held).isNotEmpty());
    assertThat(simulation.running()).isEqualTo(9);
  }

  @Test
  void aMinimumIsGrantedAtOnceAndNeverRecalled() {
    Simulation simulation = cores(4);
    Player heavy = simulation.add(policy().weight(100)).flood();
    Player assured = simulation.add(policy().minConcurrency(3)).want(3);
    assertThat(assured.held).hasSize(3);
    simulation.run(500);
    assertThat(assured.recalls).isZero();
    assertThat(assured.cpus().union(heavy.cpus())).hasSize(4);
    assertThat(simulation.running()).isEqualTo(4);
  }

  @Test
  void minimumsBeyondTheMachineShareCoresEvenly() {
    Player player = cores(2).add(policy().minConcurrency(64).maxConcurrency(64)).flood();
    assertThat(player.held).hasSize(64).doesNotHaveDuplicates();
    assertThat(player.held).filteredOn(processor -> processor.cpu() == 0).hasSize(32);
    assertThat(player.proxy.capacity()).isEqualTo(64);
  }

  @Test
  void othersTakeTurnsOnOneExtraCoreWhenMinimumsFillTheMachine() {
    Simulation simulation = cores(2);
    simulation.add(policy().minConcurrency(SchedulerPolicy.ALL)).flood();
    List<Player> others = List.of(simulation.add().flood(), simulation.add().flood());
    for (int step = 0; step < 4_000; step++) {
      simulation.step();
      assertThat(simulation.running()).isLessThanOrEqualTo(3);
    }
    for (Player other : others) {
      assertThat(other.cpuTime).isCloseTo(500 * MILLISECOND, withinPercentage(10));
    }
  }

  @Test
  void aFixedAllocationIsNeverLent() {
    Simulation simulation = cores(4);
    Player fixed = simulation.add(policy().progressFeedback(false).maxConcurrency(3));
    Player other = simulation.add().flood();
    simulation.run(100);
    assertThat(other.held).hasSize(1);
    assertThat(fixed.flood().held).hasSize(3);
    simulation.run(100);
    assertThat(fixed.recalls + other.recalls).isZero();
  }

  @Test
  void theOversubscriptionFactorMultipliesVirtualProcessorsNotCores() {
    Simulation simulation = cores(4);
    Player tripled = simulation.add(policy().oversubscriptionFactor(3)).flood();
    assertThat(tripled.held).hasSize(12);
    Player plain = simulation.add().flood();
    simulation.run(100);
    assertThat(tripled.held).hasSize(6);
    assertThat(plain.held).hasSize(2);

    plain.want(0);
    tripled.proxy.setLimits(0, 7);
    simulation.run(10);
    assertThat(tripled.held).hasSize(7);
    assertThat(tripled.cpus()).hasSize(3);
  }

  @Test
  void limitsAndWeightsChangeWhileWorkRuns() {
    Simulation simulation = cores(8);
    Player player = simulation.add().flood();
    player.proxy.setLimits(0, 2);
    assertThat(player.proxy.capacity()).isEqualTo(2);
    simulation.step();
    assertThat(player.held).hasSize(2);
    player.proxy.setLimits(0, SchedulerPolicy.ALL);
    simulation.step();
    assertThat(player.held).hasSize(8);

    simulation.add().flood();
    player.proxy.setWeight(7);
    simulation.run(100);
    assertThat(player.held).hasSize(7);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> player.proxy.setLimits(3, 2))
        .withMessageContaining("minConcurrency is 3");
  }

  @Test
  void subscribedThreadsCountButLeaveOneCore() {
    Simulation simulation = cores(2);
    Player player = simulation.add().flood();
    ResourceManager.Subscription first = simulation.manager.subscribeCurrentThread();
    try (ResourceManager.Subscription unused = simulation.manager.subscribeCurrentThread()) {
      simulation.step();
      assertThat(player.held).hasSize(1);
    }
    simulation.step();
    assertThat(player.held).hasSize(1);
    first.close();
    first.close();
    simulation.step();
    assertThat(player.held).hasSize(2);
  }

  @Test
  void aClosedSchedulerGivesEverythingBack() {
    Simulation simulation = cores(2);
    Player closing = simulation.add(policy().progressFeedback(false)).flood();
    Player other = simulation.add().flood();
    closing.proxy.close();
    assertThat(other.flood().held).hasSize(2);
    assertThat(closing.held).allMatch(VirtualProcessor::isRecalled);
    closing.held.forEach(closing.proxy::release);
    closing.proxy.request(SchedulerProxy.ANY_NODE);
    assertThat(closing.proxy.isRequesting()).isFalse();
    assertThat(closing.proxy.tryAcquire()).isNull();
  }
}
