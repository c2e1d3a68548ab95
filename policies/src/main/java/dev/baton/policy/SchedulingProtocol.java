package dev.baton.policy;

/** The order in which a virtual processor searches schedule groups. Neither starves any work. */
public enum SchedulingProtocol {
  /**
   * Stays in one group while it has work, then tries the nearest others. The context that a worker
   * unblocked last is the next to get that worker's virtual processor.
   */
  CACHE_LOCAL,
  /** Moves to the next group after every chore. Unblocked contexts queue in their groups. */
  FAIR
}
