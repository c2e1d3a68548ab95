package dev.baton.cli.topology;

import dev.baton.resource.Budget;
import dev.baton.resource.IdSet;
import dev.baton.resource.Topology;
import dev.baton.resource.Topology.Core;
import dev.baton.resource.Topology.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The topology for people: a tree of packages, nodes and cores, the distances, and the budget. */
final class TopologyTree {
  private record Branch(String label, List<Branch> children) {}

  private final Topology topology;
  private final Budget budget;
  private final List<Core> cores;
  private final boolean hybrid;
  private final StringBuilder text = new StringBuilder();

  TopologyTree(Topology topology, Budget budget) {
    this.topology = topology;
    this.budget = budget;
    this.cores = topology.cores();
    this.hybrid = topology.isHybrid();
  }

  String draw(Budget.Throttling throttling) {
    drawBranch(machine(), "", "");
    if (topology.nodes().size() > 1) {
      drawDistances();
    }
    drawBudget(throttling);
    return text.toString();
  }

  private Branch machine() {
    List<Branch> branches = new ArrayList<>();
    for (int packageId : topology.packages()) {
      List<Branch> nodes = new ArrayList<>();
      for (Node node : topology.nodes()) {
        List<Core> members =
            cores.stream()
                .filter(c -> c.packageId() == packageId && c.node() == node.id())
                .toList();
        if (!members.isEmpty()) {
          nodes.add(new Branch(describe(node), coreLines(members)));
        }
      }
      branches.add(new Branch("Package " + packageId, nodes));
    }
    for (Node node : topology.nodes()) {
      if (node.cpus().isEmpty()) {
        branches.add(new Branch(describe(node), List.of()));
      }
    }
    String label =
        String.join(
            ", ",
            count(topology.packages().size(), "package"),
            count(topology.nodes().size(), "node"),
            count(cores.size(), "core"),
            count(topology.cpus().size(), "CPU"));
    return new Branch("Machine: " + label, branches);
  }

  /** A core with siblings gets its own line. Runs of like cores without any share one. */
  private List<Branch> coreLines(List<Core> members) {
    List<Branch> lines = new ArrayList<>();
    for (int start = 0, end; start < members.size(); start = end) {
      Core first = members.get(start);
      IdSet cpus = first.cpus();
      for (end = start + 1; end < members.size() && continues(members, end); end++) {
        cpus = cpus.union(members.get(end).cpus());
      }
      String label =
          end - start == 1
              ? "Core " + first.id() + ": " + cpuList(cpus)
              : "Cores " + first.id() + "-" + members.get(end - 1).id() + ": " + cpuList(cpus);
      lines.add(new Branch(label + remarks(first, cpus), List.of()));
    }
    return lines;
  }

  private boolean continues(List<Core> members, int index) {
    Core before = members.get(index - 1);
    Core core = members.get(index);
    return before.cpus().size() == 1
        && core.cpus().size() == 1
        && core.id() == before.id() + 1
        && core.kind() == before.kind()
        && budget.cpus().containsAll(core.cpus()) == budget.cpus().containsAll(before.cpus());
  }

  private String remarks(Core core, IdSet cpus) {
    IdSet forbidden = cpus.minus(budget.cpus());
    String kind = hybrid ? ", " + core.kind().name().toLowerCase(Locale.ROOT) : "";
    if (forbidden.isEmpty()) {
      return kind;
    }
    return kind + " (" + (forbidden.equals(cpus) ? "" : cpuList(forbidden) + " ") + "not allowed)";
  }

  private static String describe(Node node) {
    String cpus = node.cpus().isEmpty() ? "no CPU" : cpuList(node.cpus());
    String memory = node.memoryBytes() > 0 ? ", " + size(node.memoryBytes()) : "";
    return "Node " + node.id() + ": " + cpus + memory;
  }

  private void drawBranch(Branch branch, String firstIndent, String indent) {
    text.append(firstIndent).append(branch.label()).append('\n');
    for (int i = 0; i < branch.children().size(); i++) {
      boolean last = i == branch.children().size() - 1;
      drawBranch(
          branch.children().get(i),
          indent + (last ? "`-- " : "|-- "),
          indent + (last ? "    " : "|   "));
    }
  }

  private void drawDistances() {
    text.append("\nDistances\n  node");
    topology.nodes().forEach(to -> text.append("%5s".formatted(to.id())));
    for (Node from : topology.nodes()) {
      text.append('\n').append("%6s".formatted(from.id()));
      for (Node to : topology.nodes()) {
        text.append("%5s".formatted(topology.distance(from.id(), to.id())));
      }
    }
    text.append('\n');
  }

  private void drawBudget(Budget.Throttling throttling) {
    text.append("\nBudget: ").append(count(budget.count(), "CPU"));
    text.append(", set by ").append(budget.limit().description()).append('\n');
    detail("Allowed CPUs", budget.cpus().toString());
    detail("Memory nodes", budget.memoryNodes().toString());
    budget.quota().ifPresent(q -> detail("CPU quota", String.format(Locale.ROOT, "%.2f", q)));
    budget.memoryLimit().ifPresent(bytes -> detail("Memory limit", size(bytes)));
    budget.pidLimit().ifPresent(limit -> detail("Process limit", Long.toString(limit)));
    if (throttling.periods() > 0) {
      long millis = throttling.nanos() / 1_000_000;
      detail("Throttled", count(throttling.periods(), "time") + ", " + millis + " ms in all");
    }
  }

  private void detail(String name, String value) {
    text.append("  %-15s".formatted(name)).append(value).append('\n');
  }

  private static String cpuList(IdSet cpus) {
    return (cpus.size() == 1 ? "CPU " : "CPUs ") + cpus;
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static String size(long bytes) {
    return bytes < 1L << 30
        ? (bytes >> 20) + " MiB"
        : String.format(Locale.ROOT, "%.1f GiB", (double) bytes / (1L << 30));
  }
}
