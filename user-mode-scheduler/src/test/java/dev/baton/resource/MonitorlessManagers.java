package dev.baton.resource;

/** Resource managers without a thread, whose tick could keep a request from its preferred node. */
public final class MonitorlessManagers {
  private MonitorlessManagers() {}

  public static ResourceManager of(Topology machine) {
    return new ResourceManager(machine, null, false, () -> 0);
  }
}
