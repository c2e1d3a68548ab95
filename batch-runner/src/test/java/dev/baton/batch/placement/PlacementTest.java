package dev.baton.batch.placement;

import static dev.baton.batch.BatchOptions.Layout.COMPACT;
import static dev.baton.batch.BatchOptions.Layout.SPREAD;
import static dev.baton.batch.spec.JobSpec.ANY_NODE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.resource.Budget;
import dev.baton.resource.IdSet;
import dev.baton.resource.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlacementTest {
  /** Two nodes of two cores with two threads each, and 100 bytes. */
  private static final Machine TWO_NODES =
      new Machine(
          List.of(
              new Machine.Node(0, List.of(List.of(0, 4), List.of(1, 5)), 100, List.of(0, 1)),
              new Machine.Node(1, List.of(List.of(2, 6), List.of(3, 7)), 100, List.of(1, 0))),
          8,
          Long.MAX_VALUE);

  @Test
  void compactGivesWholeCoresAndFillsANodeFirst() {
    assertThat(fill(new Placer(TWO_NODES, COMPACT, 0), cpus(2)))
        .map(Placement::cpus)
        .containsExactly(List.of(0, 4), List.of(1, 5), List.of(2, 6), List.of(3, 7));
  }

  @Test
  void narrowJobsShareNoCoreWhileOneIsIdle() {
    assertThat(fill(new Placer(TWO_NODES, COMPACT, 4), cpus(1)))
        .flatMap(Placement::cpus)
        .containsExactly(0, 1, 2, 3);
  }

  @Test
  void spreadAlternatesNodesAndCores() {
    assertThat(fill(new Placer(TWO_NODES, SPREAD, 2), cpus(2)))
        .map(Placement::cpus)
        .containsExactly(List.of(0, 1), List.of(2, 3));
  }

  @Test
  void withoutSmtEachCoreCountsOnce() {
    assertThat(fill(new Placer(TWO_NODES.withoutSmt(), COMPACT, 0), cpus(1)))
        .flatMap(Placement::cpus)
        .containsExactly(0, 1, 2, 3);
  }

  @Test
  void aJobThatFitsInANodeWaitsRatherThanSpan() {
    Placer placer = new Placer(TWO_NODES, COMPACT, 0);
    assertThat(fill(placer, cpus(3))).map(Placement::nodes).containsExactly(List.of(0), List.of(1));
    assertThat(fill(placer, cpus(2))).isEmpty();
  }

  @Test
  void aWiderJobSpansAndTakesMemoryFromEachOfItsNodes() {
    Placement wide = new Placer(TWO_NODES, COMPACT, 0).place(new Demand(6, 60, ANY_NODE), null);
    assertThat(wide.cpus()).hasSize(6);
    assertThat(wide.memory()).isEqualTo(Map.of(0, 30L, 1, 30L));
  }

  @Test
  void memoryIsAdmittedByNodeAndByTheCgroup() {
    Demand large = new Demand(1, 60, ANY_NODE);
    assertThat(fill(new Placer(TWO_NODES, COMPACT, 0), large))
        .flatMap(Placement::nodes)
        .containsExactly(0, 1);
    Placer limited = new Placer(new Machine(TWO_NODES.nodes(), 8, 110), COMPACT, 0);
    assertThat(fill(limited, large)).hasSize(1);
    assertThat(limited.obstacle(new Demand(1, 111, ANY_NODE))).isPresent();
    assertThat(new Placer(TWO_NODES, COMPACT, 0).place(new Demand(1, 150, 1), null).memory())
        .isEqualTo(Map.of(0, 50L, 1, 100L));
  }

  @Test
  void slotsAboveTheCpuCountShareEvenly() {
    List<Placement> all = fill(new Placer(TWO_NODES, COMPACT, 24), cpus(1));
    assertThat(all).map(Placement::slot).doesNotHaveDuplicates().hasSize(24);
    for (int cpu = 0; cpu < 8; cpu++) {
      List<Integer> only = List.of(cpu);
      assertThat(all).filteredOn(place -> place.cpus().equals(only)).hasSize(3);
    }
  }

  @Test
  void slotsDivideTheMachineWithoutSplittingNodes() {
    assertThat(List.of(1, 2, 3, 4, 8, 99))
        .map(TWO_NODES::evenShare)
        .containsExactly(8, 4, 2, 2, 1, 1);
  }

  @Test
  void onlyAllowedCpusAreUsedAndAMemorylessNodeBorrowsFromTheNearest() {
    IdSet allowed = IdSet.of(6, 7);
    Budget budget =
        new Budget(
            2,
            Budget.Limit.AFFINITY,
            allowed,
            allowed,
            IdSet.of(0, 2),
            OptionalDouble.empty(),
            OptionalLong.empty(),
            OptionalLong.empty());
    List<Placement> all =
        fill(new Placer(Machine.of(Topology.uniform(4, 2), budget), COMPACT, 0), cpus(1));
    assertThat(all).flatMap(Placement::cpus).containsExactly(6, 7);
    assertThat(all).allSatisfy(place -> assertThat(place.memory()).containsOnlyKeys(2));
  }

  @Test
  void narrowJobsFillGaps() {
    Backlog<String> backlog = new Backlog<>(new Placer(TWO_NODES, COMPACT, 0));
    List.of("n1", "n2", "n3").forEach(name -> backlog.add(name, cpus(1)));
    List.of("w1", "w2", "w3").forEach(name -> backlog.add(name, cpus(3)));
    assertThat(startAll(backlog)).map(Backlog.Start::job).containsExactly("w1", "w2", "n1", "n2");
  }

  @Test
  void narrowJobsDoNotStarveAWideOne() {
    for (Demand wide : List.of(cpus(4), cpus(8), new Demand(1, 100, ANY_NODE))) {
      Backlog<String> backlog = new Backlog<>(new Placer(TWO_NODES, SPREAD, 0));
      for (int i = 0; i < 1000; i++) {
        backlog.add("narrow", new Demand(1, 10, ANY_NODE));
      }
      Queue<Backlog.Start<String>> running = new ArrayDeque<>(startAll(backlog));
      backlog.add("wide", wide);
      while (running.stream().noneMatch(start -> start.job().equals("wide"))) {
        backlog.release(running.remove().placement());
        running.addAll(startAll(backlog));
      }
      assertThat(backlog.size()).as("narrow jobs left when %s starts", wide).isGreaterThan(970);
    }
  }

  @Test
  void whateverIsAcceptedGetsItsTurnWithinTheLimits() {
    Random random = new Random(7);
    for (int round = 0; round < 100; round++) {
      Machine machine =
          new Machine(TWO_NODES.nodes(), 1 + random.nextInt(8), 50 + random.nextInt(200));
      Placer judge = new Placer(machine, COMPACT, 0);
      List<Simulation.Task> tasks = new ArrayList<>();
      while (tasks.size() < 30) {
        Demand demand =
            new Demand(
                1 + random.nextInt(8),
                random.nextInt(1 << random.nextInt(9)),
                random.nextInt(3) - 1);
        if (judge.obstacle(demand).isEmpty()) {
          tasks.add(new Simulation.Task(demand, 1 + random.nextInt(5)));
        }
      }
      assertThat(Simulation.ratio(machine, round % 2 == 0 ? COMPACT : SPREAD, tasks))
          .isGreaterThanOrEqualTo(1);
    }
  }

  @Test
  void aHundredThousandDifferentDemandsAreNoBurden() {
    Machine.Node node = new Machine.Node(0, TWO_NODES.nodes().get(0).cores(), 300_000, List.of(0));
    Backlog<String> backlog =
        new Backlog<>(new Placer(new Machine(List.of(node), 4, Long.MAX_VALUE), COMPACT, 0));
    for (int memory = 200_000; memory < 300_000; memory++) {
      backlog.add("large", new Demand(1, memory, ANY_NODE));
    }
    while (backlog.size() > 0) {
      startAll(backlog).forEach(start -> backlog.release(start.placement()));
    }
    assertThat(backlog.poll()).isNull();
  }

  private static Demand cpus(int count) {
    return new Demand(count, 0, ANY_NODE);
  }

  private static List<Placement> fill(Placer placer, Demand demand) {
    List<Placement> all = new ArrayList<>();
    for (Placement next = placer.place(demand, null);
        next != null;
        next = placer.place(demand, null)) {
      all.add(next);
    }
    return all;
  }

  private static List<Backlog.Start<String>> startAll(Backlog<String> backlog) {
    List<Backlog.Start<String>> all = new ArrayList<>();
    for (Backlog.Start<String> next = backlog.poll(); next != null; next = backlog.poll()) {
      all.add(next);
    }
    return all;
  }
}
