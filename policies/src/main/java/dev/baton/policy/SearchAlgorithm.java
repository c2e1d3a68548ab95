package dev.baton.policy;

import java.util.List;

/**
 * Replaces the protocol's choice of which schedule group to serve next.
 *
 * <p>Every virtual processor calls it before every chore, so it must be thread-safe and quick, and
 * must not block. Its choice is final: a group that it never picks starves.
 */
public interface SearchAlgorithm {
  /**
   * Picks the group to take the next chore from. If this throws, the exception goes to the policy's
   * handler and the first group is served.
   *
   * @param ready the groups that have work, nearest ring first; never empty
   */
  <G extends Candidate> G choose(List<G> ready);

  /** What a search algorithm may know of a schedule group. */
  interface Candidate {
    /** The name that the group was created with. */
    String name();

    /** The NUMA node of the group's scheduling ring. */
    int node();
  }
}
