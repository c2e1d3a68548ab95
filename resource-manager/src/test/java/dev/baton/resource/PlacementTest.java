package dev.baton.resource;

import static dev.baton.resource.Simulation.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.resource.Simulation.Player;
import dev.baton.resource.Topology.CoreKind;
import dev.baton.resource.Topology.Cpu;
import dev.baton.resource.Topology.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private final Simulation fourNodes = new Simulation(Topology.uniform(4, 4));

  @Test
  void schedulersArePackedIntoNodesOfTheirOwn() {
    List<Player> players = List.of(fourNodes.add(), fourNodes.add(), fourNodes.add());
    for (int size = 1; size <= 4; size++) {
      for (Player player : players) {
        player.want(size);
      }
    }
    assertThat(players).map(p -> p.cpus().toString()).containsExactly("0-3", "4-7", "8-11");
  }

  @Test
  void aSchedulerSpillsIntoTheNearestNode() {
    Player player = fourNodes.add();
    player.preferredNode = 3;
    player.want(1).preferredNode = SchedulerProxy.ANY_NODE;
    assertThat(player.want(8).cpus()).hasToString("8-15");
  }

  @Test
  void aPreferredNodeIsUsedFirstAndOthersHelp() {
    Player player = fourNodes.add();
    player.preferredNode = 2;
    assertThat(player.want(4).cpus()).hasToString("8-11");
    assertThat(player.flood().held).hasSize(16);
  }

  @Test
  void anIdleCoreElsewhereIsTradedForOneOnThePreferredNode() {
    Player player = fourNodes.add(policy().maxConcurrency(1));
    for (int node : new int[] {0, 3, 1, 3}) {
      player.preferredNode = node;
      assertThat(player.want(1).held).map(VirtualProcessor::node).containsExactly(node);
      player.want(0);
      fourNodes.step();
    }
  }

  @Test
  void aPolicysNodesAreStrict() {
    Player player = fourNodes.add(policy().nodes(1, 3)).flood();
    fourNodes.run(20);
    assertThat(player.cpus()).hasToString("4-7,12-15");
    assertThat(player.proxy.nodes()).containsExactly(1, 3);
    assertThat(player.proxy.capacity()).isEqualTo(8);
  }

  @Test
  void aPolicysCpusAreStrict() {
    Player player = fourNodes.add(policy().cpus(3, 9)).flood();
    assertThat(player.cpus()).containsExactly(3, 9);
    assertThat(player.proxy.nodes()).containsExactly(0, 2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fourNodes.add(policy().nodes(1).cpus(3)))
        .withMessage("CPU 3 cannot be used; allowed: 4-7");
  }

  @Test
  void anUnconfinedSchedulerMakesRoomForAConfinedOne() {
    Player free = fourNodes.add().want(4);
    Player confined = fourNodes.add(policy().nodes(0)).flood();
    fourNodes.run(100);
    assertThat(confined.cpus()).hasToString("0-3");
    assertThat(free.held).hasSize(4);
  }

  @Test
  void anUnknownNodeIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fourNodes.add(policy().nodes(1, 7)))
        .withMessage("node 7 does not exist; allowed: 0-3");
  }

  @Test
  void wholeCoresComeBeforeSiblingsAndFastCoresBeforeSlow() {
    List<Cpu> cpus = new ArrayList<>();
    for (int id = 0; id < 20; id++) {
      CoreKind kind = id < 12 ? CoreKind.PERFORMANCE : CoreKind.EFFICIENCY;
      cpus.add(new Cpu(id, id < 12 ? id / 2 : id, 0, 0, kind));
    }
    Topology laptop = Topology.of(cpus, List.of(new Node(0, IdSet.parse("0-19"), 0, Map.of())));
    Player player = new Simulation(laptop).add();
    assertThat(player.want(6).cpus()).hasToString("0,2,4,6,8,10");
    assertThat(player.want(14).cpus()).hasToString("0,2,4,6,8,10,12-19");
    assertThat(player.flood().held).hasSize(20);
  }

  @Test
  void cpuAndNodeNumbersMayBeLargeAndHaveGaps() {
    IdSet low = IdSet.parse("3-74");
    IdSet high = IdSet.parse("1000-2027");
    List<Cpu> cpus = new ArrayList<>();
    for (int id : low.union(high)) {
      cpus.add(new Cpu(id, id, 0, low.contains(id) ? 8 : 250, CoreKind.PERFORMANCE));
    }
    List<Node> nodes = List.of(new Node(8, low, 0, Map.of()), new Node(250, high, 0, Map.of()));
    Player player = new Simulation(Topology.of(cpus, nodes)).add();
    player.preferredNode = 8;
    assertThat(player.want(72).cpus()).isEqualTo(low);
    assertThat(player.flood().held).hasSize(1_100);
  }
}
