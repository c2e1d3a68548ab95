package dev.baton.resource;

import static dev.baton.resource.Simulation.policy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.resource.Simulation.Player;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of sharing hold when most schedulers are left out of each decision. */
class ManySchedulersTest {
  private final Simulation simulation = new Simulation(Topology.uniform(2, 1));

  private List<Player> add(int count) {
    return Stream.generate(simulation::add).limit(count).toList();
  }

  @Test
  void aDecisionIsAboutFewOfThemAndEachIsServed() {
    List<Player> waiting = new ArrayList<>(add(2_000));
    waiting.forEach(player -> player.want(1));
    while (!waiting.isEmpty()) {
      assertThat(simulation.manager.rebalancer().accountsInHand()).isLessThan(10);
      Player served =
          waiting.stream().filter(player -> !player.held.isEmpty()).findFirst().orElseThrow();
      waiting.remove(served);
      served.proxy.release(served.held.remove(0));
    }
    assertThat(simulation.manager.rebalancer().isContended()).isFalse();
  }

  @Test
  void thoseThatWithdrewOrClosedDoNotHideOneThatWaits() {
    List<Player> holders = add(2);
    List<Player> leavers = add(100);
    simulation.players.forEach(player -> player.want(1));
    Player last = simulation.add().want(1);
    leavers.subList(50, 100).forEach(player -> player.proxy.close());
    leavers.subList(0, 50).forEach(player -> player.proxy.withdraw());

    holders.get(0).proxy.release(holders.get(0).held.remove(0));
    assertThat(last.held).hasSize(1);
  }

  @Test
  void aCrowdOnOneNodeDoesNotHideThoseOnAnother() {
    Player holder = simulation.add(policy().nodes(1)).want(1);
    for (int i = 0; i < 100; i++) {
      simulation.add(policy().nodes(0)).want(1);
    }
    Player next = simulation.add(policy().nodes(1)).want(1);
    holder.proxy.release(holder.held.remove(0));
    assertThat(next.held).hasSize(1);
  }

  @Test
  void aHeavySchedulerGetsNoMoreThanItsShareBesideACrowd() {
    Player heavy = simulation.add(policy().weight(20)).flood();
    List<Player> crowd = add(80);
    crowd.forEach(Player::flood);
    simulation.run(1_000);
    simulation.resetCounts();
    simulation.run(2_000);
    double all = simulation.players.stream().mapToLong(player -> player.cpuTime).sum();
    assertThat(heavy.cpuTime / all).isBetween(0.15, 0.25);
    assertThat(crowd).allMatch(player -> player.cpuTime > 0);
  }

  @Test
  void aHigherPriorityIsServedAtOnceBesideACrowd() {
    add(200).forEach(Player::flood);
    Player urgent = simulation.add(policy().contextPriority(6));
    for (int request = 0; request < 40; request++) {
      simulation.run(25);
      assertThat(urgent.want(2).held).hasSize(2);
      urgent.want(0);
    }
  }
}
