package dev.baton.batch.journal;

import dev.baton.batch.placement.Machine;
import dev.baton.batch.process.ProcessTable;
import dev.baton.batch.system.Host;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of the runner on one host.
 *
 * @param start milliseconds since the epoch
 * @param nodes each node's CPUs, with the threads of a core next to each other
 * @param process the identity of the runner's own process
 */
public record Runner(
    long id, String host, long start, Map<Integer, List<Integer>> nodes, String process) {
  /** Describes a run that starts now. */
  public static Runner here(long id, Machine machine) {
    Map<Integer, List<Integer>> nodes = new LinkedHashMap<>();
    for (Machine.Node node : machine.nodes()) {
      nodes.put(node.id(), node.cores().stream().flatMap(List::stream).toList());
    }
    return new Runner(
        id, Host.name(), System.currentTimeMillis(), nodes, ProcessTable.ownIdentity());
  }

  public boolean isLocal() {
    return host.equals(Host.name());
  }

  /** Whether its process still lives. Ask only of a local runner. */
  public boolean isAlive() {
    return ProcessTable.isAlive(process);
  }
}
