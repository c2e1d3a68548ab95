package dev.baton.resource.allocation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.resource.IdSet;
import dev.baton.resource.Topology;
import dev.baton.resource.WholeMachines;
import dev.baton.resource.allocation.Demand.Want;
import dev.baton.resource.allocation.Holding.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * What must hold of any one decision, from seeded states of up to 1,024 CPUs and 100 schedulers.
 */
class AllocatorTest {
  @Test
  void everyDecisionKeepsTheRules() {
    Set<Move.Kind> seen = new HashSet<>();
    for (int seed = 0; seed < 600; seed++) {
      Random random = new Random(seed * 7919L);
      boolean large = seed % 10 == 0;
      int nodes = large ? 16 : 1 + random.nextInt(4);
      Topology topology = Topology.uniform(nodes, large ? 64 : 1 + random.nextInt(8));
      int cpus = topology.cpus().size();
      int cores = random.nextBoolean() ? cpus : 1 + random.nextInt(cpus);
      Machine machine = WholeMachines.of(topology);
      int schedulers = large ? 100 : 1 + random.nextInt(12);
      List<Demand> demands = demands(random, machine, topology, schedulers);
      List<Standing> standings = new ArrayList<>();
      for (int i = 0; i < schedulers; i++) {
        long promised = random.nextInt(4) == 0 ? age(random) : -1;
        standings.add(
            new Standing(
                random.nextDouble(),
                random.nextInt(5) == 0,
                age(random),
                promised,
                random.nextInt(10) == 0));
      }

      List<Move> moves = Allocator.decide(machine, cores, demands, standings, List.of());
      assertThat(Allocator.decide(machine, cores, demands, standings, List.of())).isEqualTo(moves);
      try {
        check(cpus, cores, demands, standings, moves);
      } catch (AssertionError e) {
        throw new AssertionError("seed " + seed, e);
      }
      moves.forEach(move -> seen.add(move.kind()));
    }
    assertThat(seen).containsExactlyInAnyOrder(Move.Kind.values());
  }

  private static void check(
      int cpus, int cores, List<Demand> demands, List<Standing> standings, List<Move> moves) {
    int[] held = demands.stream().mapToInt(demand -> demand.holdings().size()).toArray();
    int[] runningOn = new int[cpus];
    int running = 0;
    for (Demand demand : demands) {
      running += demand.running();
      for (Holding holding : demand.holdings()) {
        runningOn[holding.cpu()] += holding.state() == State.IDLE ? 0 : 1;
      }
    }
    Set<Integer> granted = new HashSet<>();
    Set<List<Integer>> takenBack = new HashSet<>();
    for (Move move : moves) {
      int scheduler = move.scheduler();
      Demand demand = demands.get(scheduler);
      if (move.isGrant()) {
        assertThat(granted.add(scheduler)).isTrue();
        assertThat(demand.want()).isNotEqualTo(Want.NOTHING);
        assertThat(demand.usable()[move.target()]).isTrue();
        assertThat(held[scheduler]).isLessThan(demand.max());
        if (move.kind() == Move.Kind.OVERSHOOT) {
          assertThat(held[scheduler] == 0 || displaces(demand, demands)).isTrue();
        } else if (held[scheduler] >= demand.min()) {
          assertThat(running).isLessThan(cores);
          assertThat(runningOn[move.target()]).isZero();
        }
        held[scheduler]++;
        runningOn[move.target()]++;
        running++;
        continue;
      }
      assertThat(takenBack.add(List.of(scheduler, move.target()))).isTrue();
      Holding holding = demand.holdings().get(move.target());
      boolean reclaim = move.kind() == Move.Kind.RECLAIM;
      assertThat(holding.state()).isEqualTo(reclaim ? State.IDLE : State.BUSY);
      held[scheduler] -= reclaim ? 1 : 0;
      if (!reclaim && move.beneficiary() != Move.NOBODY) {
        assertThat(demand.running() + (granted.contains(scheduler) ? 1 : 0))
            .isGreaterThan(demand.min());
        assertThat(
                demands.get(move.beneficiary()).priority() != demand.priority()
                    || holding.age() >= Allocator.TURN_NANOS
                    || standings.get(move.beneficiary()).fresh())
            .isTrue();
      }
    }
    for (int scheduler = 0; scheduler < held.length; scheduler++) {
      Demand demand = demands.get(scheduler);
      if (demand.want() == Want.CORE
          && !granted.contains(scheduler)
          && demand.holdings().size() < demand.max()) {
        assertThat(demand.holdings().size()).isGreaterThanOrEqualTo(demand.min());
        boolean freeCpu = false;
        for (int cpu = 0; cpu < cpus; cpu++) {
          freeCpu |= demand.usable()[cpu] && runningOn[cpu] == 0;
        }
        assertThat(freeCpu && running < cores).as("a core idle beside demand").isFalse();
      }
    }
  }

  private static boolean displaces(Demand demand, List<Demand> demands) {
    return demands.stream()
        .anyMatch(other -> other.priority() < demand.priority() && other.running() > 0);
  }

  @SuppressWarnings("EnumOrdinal") // Any constant will do.
  private static List<Demand> demands(
      Random random, Machine machine, Topology topology, int schedulers) {
    int nodes = topology.nodes().size();
    int cpus = topology.cpus().size();
    List<List<Holding>> holdings = new ArrayList<>();
    for (int i = 0; i < schedulers; i++) {
      holdings.add(new ArrayList<>());
    }
    double taken = random.nextBoolean() ? 1 : random.nextDouble();
    for (int cpu = 0; cpu < cpus; cpu++) {
      if (random.nextDouble() < taken) {
        State state = random.nextBoolean() ? State.BUSY : State.values()[random.nextInt(3)];
        holdings.get(random.nextInt(schedulers)).add(new Holding(cpu, state, age(random)));
      }
    }
    int priorities = random.nextBoolean() ? 1 : 3;
    List<Demand> demands = new ArrayList<>();
    for (List<Holding> own : holdings) {
      int min = random.nextInt(4) == 0 ? random.nextInt(4) : 0;
      IdSet where =
          random.nextInt(5) == 0 ? topology.node(random.nextInt(nodes)).cpus() : topology.cpuIds();
      demands.add(
          new Demand(
              min,
              Math.max(min, 1 + random.nextInt(cpus)),
              1 + random.nextInt(10),
              1 + random.nextInt(priorities),
              machine.usableCpus(where),
              own,
              Want.values()[Math.min(2, random.nextInt(4))],
              random.nextInt(nodes + 1) - 1));
    }
    return demands;
  }

  private static long age(Random random) {
    return random.nextLong(3 * Allocator.TURN_NANOS);
  }
}
