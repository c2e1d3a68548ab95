package dev.baton.resource.allocation;

import java.util.List;

/**
 * What one scheduler may have, has and wants, in cores.
 *
 * @param priority from 1 to 10; weights count only among equals
 * @param usable for each CPU, whether the scheduler may run there
 * @param node the node where it wants a core, or -1
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loop, and never compared.
public record Demand(
    int min,
    int max,
    int weight,
    int priority,
    boolean[] usable,
    List<Holding> holdings,
    Want want,
    int node) {

  /** What a scheduler asks for. */
  public enum Want {
    NOTHING,
    /**
     * A core only if nobody of its priority or above is using it, and only on the given node, if
     * there is one.
     */
    SPARE_CORE,
    /** One more core, for which it will wait. */
    CORE
  }

  /** How many cores it is running on, recalled ones included. */
  public int running() {
    int running = 0;
    for (int i = 0; i < holdings.size(); i++) {
      running += holdings.get(i).state() == Holding.State.IDLE ? 0 : 1;
    }
    return running;
  }
}
