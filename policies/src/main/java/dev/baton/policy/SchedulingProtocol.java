package dev.baton.policy;

/** The order in which a virtual processor searches schedule groups. Neither starves any work. */
public enum SchedulingProtocol {
  /** Stays in one group while it has work, then tries the nearest others. */
  CACHE_LOCAL,
  /** Moves to the next group after every chore. */
  FAIR
}
