package dev.baton.resource;

import static dev.baton.resource.Simulation.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.baton.policy.SchedulerPolicy;
import dev.baton.resource.Simulation.Player;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What must hold over time, for seeded mixes of schedulers. */
class SharingPropertiesTest {
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("baton.seeds", 25));
  }

  @ParameterizedTest
  @CsvSource({"1,2,8", "1,2,17", "2,3,5", "4,16,10", "2,8,100", "16,64,7", "16,64,100"})
  void sharesFollowWeightWithoutThrashing(int nodes, int cpusPerNode, int schedulers) {
    Random random = new Random(31L * nodes + schedulers);
    int cores = nodes * cpusPerNode;
    Simulation simulation = new Simulation(Topology.uniform(nodes, cpusPerNode));
    int[] weights = random.ints(schedulers, 1, 6).toArray();
    for (int weight : weights) {
      simulation.add(SchedulerPolicy.builder().weight(weight)).want(1);
    }
    simulation.players.forEach(Player::flood);
    simulation.run(cores > 100 ? 150 : 500);
    simulation.resetCounts();
    int millis = cores > 100 ? 200 : 1_500;
    simulation.run(millis);

    double total = IntStream.of(weights).sum();
    for (int i = 0; i < schedulers; i++) {
      double share = cores * weights[i] / total;
      double got = (double) simulation.players.get(i).cpuTime / (millis * MILLISECOND);
      assertThat(got).isCloseTo(share, within(0.1 * share));
    }
    // In one turn a core moves at most once, and a scheduler loses about one core at most.
    long turns = millis * MILLISECOND / Monitor.TICK_NANOS;
    int recalls = simulation.players.stream().mapToInt(player -> player.recalls).sum();
    assertThat(recalls).isLessThanOrEqualTo((int) (turns + 1) * Math.min(cores, schedulers));
    assertThat(simulation.running()).isEqualTo(cores);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void limitsHoldAndNoCoreIdlesBesideDemand(int seed) {
    Random random = new Random(seed * 7919L);
    int nodes = 1 + random.nextInt(4);
    Topology topology = Topology.uniform(nodes, 1 + random.nextInt(6));
    int cores = topology.cpus().size();
    Simulation simulation = new Simulation(topology);
    List<SchedulerPolicy> policies = new ArrayList<>();
    for (int i = 1 + random.nextInt(10); i > 0; i--) {
      SchedulerPolicy.Builder policy = SchedulerPolicy.builder().weight(1 + random.nextInt(4));
      int min = random.nextInt(4) == 0 ? random.nextInt(3) : 0;
      policy.minConcurrency(min).maxConcurrency(Math.max(min, 1 + random.nextInt(cores + 2)));
      if (random.nextInt(4) == 0) {
        policy.nodes(random.nextInt(nodes));
      }
      policies.add(policy.build());
      simulation.add(policy).preferredNode = random.nextInt(nodes + 1) - 1;
    }

    for (int round = 0; round < 20; round++) {
      for (Player player : simulation.players) {
        player.want(random.nextBoolean() ? player.wanted : random.nextInt(cores + 1));
      }
      for (int step = 40 + random.nextInt(80); step > 0; step--) {
        simulation.step();
      }
      int guaranteed = 0;
      IdSet used = IdSet.of();
      for (Player player : simulation.players) {
        used = used.union(player.cpus());
      }
      for (int i = 0; i < policies.size(); i++) {
        SchedulerPolicy policy = policies.get(i);
        Player player = simulation.players.get(i);
        int assured = Math.min(policy.minConcurrency(), player.wanted);
        guaranteed += assured;
        assertThat(player.held.size()).isBetween(assured, policy.maxConcurrency());
        assertThat(player.held).allMatch(held -> player.proxy.nodes().contains(held.node()));
        assertThat(player.longestWait).isLessThan(300 * MILLISECOND);
        if (simulation.running() < cores
            && player.held.size() < Math.min(player.wanted, player.proxy.capacity())) {
          for (int node : player.proxy.nodes()) {
            assertThat(used).containsAll(topology.node(node).cpus());
          }
        }
      }
      long leaving =
          simulation.players.stream()
              .flatMap(player -> player.held.stream())
              .filter(VirtualProcessor::isRecalled)
              .count();
      assertThat(simulation.running() - leaving)
          .isLessThanOrEqualTo(Math.max(cores, guaranteed + 1));
    }
  }
}
