package dev.baton.resource;

/** Resource managers whose clock stands still, so that no tick can cover for a lost request. */
public final class StillManagers {
  private static final Topology ONE_CORE = Topology.uniform(1, 1);
  private static final Topology TWO_CORES = Topology.uniform(1, 2);

  private StillManagers() {}

  public static ResourceManager ofOneCore() {
    return new ResourceManager(ONE_CORE, null, false, () -> 0);
  }

  public static ResourceManager ofTwoCores() {
    return new ResourceManager(TWO_CORES, null, false, () -> 0);
  }
}
