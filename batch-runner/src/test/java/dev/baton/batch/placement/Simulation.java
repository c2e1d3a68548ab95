package dev.baton.batch.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.batch.BatchOptions.Layout;
import dev.baton.batch.spec.JobSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;

/** Plays jobs of known length through a backlog, which is not told the lengths. */
final class Simulation {
  record Task(Demand demand, double length) {}

  private record Running(Placement placement, double end) {}

  private Simulation() {}

  /** Enough jobs to fill the machine some forty times; their lengths differ tenfold. */
  static List<Task> mix(Machine machine, int[] widths, long seed) {
    Random random = new Random(seed);
    List<Task> tasks = new ArrayList<>();
    for (int cpus = 0; cpus < 40 * machine.cpuLimit(); ) {
      int width = Math.min(widths[random.nextInt(widths.length)], machine.cpuLimit());
      tasks.add(new Task(new Demand(width, 0, JobSpec.ANY_NODE), 1 + 9 * random.nextDouble()));
      cpus += width;
    }
    return tasks;
  }

  /** The makespan over its lower bound. Checks on the way that nothing is given out twice. */
  static double ratio(Machine machine, Layout layout, List<Task> tasks) {
    Backlog<Task> backlog = new Backlog<>(new Placer(machine, layout, 0));
    tasks.forEach(task -> backlog.add(task, task.demand()));
    PriorityQueue<Running> running = new PriorityQueue<>(Comparator.comparingDouble(Running::end));
    Set<Integer> busy = new HashSet<>();
    double now = 0;
    while (true) {
      for (Backlog.Start<Task> start = backlog.poll(); start != null; start = backlog.poll()) {
        assertThat(start.placement().cpus().stream().filter(busy::add).count())
            .isEqualTo(start.job().demand().cpus());
        running.add(new Running(start.placement(), now + start.job().length()));
        checkLimits(machine, running.stream().map(Running::placement).toList());
      }
      Running first = running.poll();
      if (first == null) {
        break;
      }
      now = first.end();
      first.placement().cpus().forEach(busy::remove);
      backlog.release(first.placement());
    }
    assertThat(backlog.size()).isZero();
    double work = tasks.stream().mapToDouble(task -> task.length() * task.demand().cpus()).sum();
    double longest = tasks.stream().mapToDouble(Task::length).max().orElseThrow();
    return now / Math.max(work / machine.cpuLimit(), longest);
  }

  private static void checkLimits(Machine machine, List<Placement> running) {
    assertThat(running.stream().mapToInt(place -> place.cpus().size()).sum() <= machine.cpuLimit())
        .isTrue();
    assertThat(
            running.stream().mapToLong(place -> place.demand().memory()).sum()
                <= machine.memoryLimit())
        .isTrue();
    for (Machine.Node node : machine.nodes()) {
      long used =
          running.stream().mapToLong(place -> place.memory().getOrDefault(node.id(), 0L)).sum();
      assertThat(used <= node.memory()).isTrue();
    }
  }
}
