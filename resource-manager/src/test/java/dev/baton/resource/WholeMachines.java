package dev.baton.resource;

import dev.baton.resource.allocation.Machine;

/** For the allocator's tests: machines of which the process may use everything. */
public final class WholeMachines {
  private WholeMachines() {}

  public static Machine of(Topology topology) {
    return Machines.of(topology, Budget.whole(topology), 0);
  }
}
