package dev.baton.cli.topology;

import static java.util.stream.Collectors.joining;

import dev.baton.resource.Budget;
import dev.baton.resource.Topology;
import java.util.Collection;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The topology as JSON, one CPU or node a line. It holds only numbers and Baton's own words. */
final class TopologyJson {
  private TopologyJson() {}

  static String write(Topology topology, Budget budget, Budget.Throttling throttling) {
    return """
    {
      "budget": %s,
      "nodes": %s,
      "cpus": %s
    }
    """
        .formatted(
            budget(budget, throttling),
            lines(topology.nodes().stream().map(node -> node(topology, node))),
            lines(topology.cpus().stream().map(cpu -> cpu(cpu, budget))));
  }

  private static String budget(Budget budget, Budget.Throttling throttling) {
    return ("{\"count\":%s,\"limit\":\"%s\",\"cpus\":%s,\"memoryNodes\":%s,\"quota\":%s,"
            + "\"memoryLimit\":%s,\"pidLimit\":%s,\"throttledPeriods\":%s,\"throttledNanos\":%s}")
        .formatted(
            budget.count(),
            word(budget.limit()),
            array(budget.cpus()),
            array(budget.memoryNodes()),
            budget.quota().isPresent() ? Double.toString(budget.quota().getAsDouble()) : "null",
            orNull(budget.memoryLimit()),
            orNull(budget.pidLimit()),
            throttling.periods(),
            throttling.nanos());
  }

  private static String node(Topology topology, Topology.Node node) {
    String distances =
        topology.nodes().stream()
            .map(other -> "\"" + other.id() + "\":" + topology.distance(node.id(), other.id()))
            .collect(joining(",", "{", "}"));
    return "{\"id\":%s,\"cpus\":%s,\"memoryBytes\":%s,\"distances\":%s}"
        .formatted(node.id(), array(node.cpus()), node.memoryBytes(), distances);
  }

  private static String cpu(Topology.Cpu cpu, Budget budget) {
    return "{\"id\":%s,\"core\":%s,\"package\":%s,\"node\":%s,\"kind\":\"%s\",\"allowed\":%s}"
        .formatted(
            cpu.id(),
            cpu.core(),
            cpu.packageId(),
            cpu.node(),
            word(cpu.kind()),
            budget.cpus().contains(cpu.id()));
  }

  private static String lines(Stream<String> items) {
    return items.collect(joining(",\n    ", "[\n    ", "\n  ]"));
  }

  private static String array(Collection<Integer> numbers) {
    return numbers.stream().map(String::valueOf).collect(joining(",", "[", "]"));
  }

  private static String orNull(OptionalLong value) {
    return value.isPresent() ? Long.toString(value.getAsLong()) : "null";
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
