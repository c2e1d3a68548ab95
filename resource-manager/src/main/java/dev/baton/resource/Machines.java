package dev.baton.resource;

import dev.baton.resource.allocation.Machine;
import java.util.ArrayList;
import java.util.List;

/** Describes a topology and a budget to the allocator, which knows neither. */
final class Machines {
  private Machines() {}

  static Machine of(Topology topology, Budget budget, int rotation) {
    List<Machine.Cpu> cpus = new ArrayList<>();
    for (Topology.Cpu cpu : topology.cpus()) {
      boolean efficient = cpu.kind() == Topology.CoreKind.EFFICIENCY;
      cpus.add(
          new Machine.Cpu(
              cpu.id(), cpu.node(), cpu.core(), efficient, budget.cpus().contains(cpu.id())));
    }
    return new Machine(cpus, topology::distance, budget.count(), rotation);
  }
}
