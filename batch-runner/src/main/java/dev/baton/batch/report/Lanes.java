package dev.baton.batch.report;

import dev.baton.batch.journal.Attempt;
import dev.baton.batch.journal.Runner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The attempts on each CPU that a runner had, grouped by host and node. */
final class Lanes {
  private static final int UNKNOWN_NODE = -1;

  /** One CPU's attempts, in order of their start. */
  record Lane(int cpu, List<Attempt> attempts) {
    /** How long any job was on this CPU. Jobs that shared it count once. */
    long busyMillis() {
      long busy = 0;
      long reached = Long.MIN_VALUE;
      for (Attempt attempt : attempts) {
        long end = attempt.start() + attempt.millis();
        busy += Math.max(0, end - Math.max(reached, attempt.start()));
        reached = Math.max(reached, end);
      }
      return busy;
    }
  }

  /** The lanes of one node. */
  record Group(String title, List<Lane> lanes) {
    long busyMillis() {
      return lanes.stream().mapToLong(Lane::busyMillis).sum();
    }
  }

  private static final class Host {
    final Map<Integer, Lane> lanes = new LinkedHashMap<>();
    final Map<Integer, List<Lane>> nodes = new TreeMap<>();

    Lane lane(int node, int cpu) {
      return lanes.computeIfAbsent(
          cpu,
          unused -> {
            Lane lane = new Lane(cpu, new ArrayList<>());
            nodes.computeIfAbsent(node, id -> new ArrayList<>()).add(lane);
            return lane;
          });
    }
  }

  private Lanes() {}

  static List<Group> of(Chronicle chronicle) {
    Map<String, Host> hosts = new TreeMap<>();
    Set<Long> seen = new HashSet<>();
    for (Attempt attempt :
        chronicle.attempts().stream().sorted(Comparator.comparingLong(Attempt::start)).toList()) {
      Runner runner = chronicle.runnerOf(attempt);
      Host host = hosts.computeIfAbsent(runner.host(), unused -> new Host());
      if (seen.add(runner.id())) {
        runner.nodes().forEach((node, cpus) -> cpus.forEach(cpu -> host.lane(node, cpu)));
      }
      attempt.cpus().forEach(cpu -> host.lane(UNKNOWN_NODE, cpu).attempts().add(attempt));
    }
    List<Group> groups = new ArrayList<>();
    hosts.forEach(
        (name, host) ->
            host.nodes.forEach(
                (node, lanes) ->
                    groups.add(
                        new Group(node == UNKNOWN_NODE ? name : name + ", node " + node, lanes))));
    return groups;
  }
}
