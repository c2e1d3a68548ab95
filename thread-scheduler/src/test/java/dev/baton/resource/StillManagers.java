package dev.baton.resource;

/** Resource managers whose clock stands still, so that no tick can cover for a lost request. */
public final class StillManagers {
  private static final Topology ONE_CORE = Topology.uniform(1, 1);
  private static final Topology TWO_CORES = Topology.uniform(1, 2);

  private StillManagers() {}

  public static ResourceManager ofOneCore() {
    return of(ONE_CORE);
  }

  public static ResourceManager ofTwoCores() {
    return of(TWO_CORES);
  }

  public static ResourceManager of(int nodes, int cpusPerNode) {
    return of(Topology.uniform(nodes, cpusPerNode));
  }

  private static ResourceManager of(Topology topology) {
    return new ResourceManager(topology, null, false, () -> 0);
  }
}
