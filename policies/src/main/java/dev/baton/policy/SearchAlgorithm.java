package dev.baton.policy;

import java.util.List;

/**
 * Replaces the protocol's choice of which schedule group to serve next.
 *
 * <p>Virtual processors call it for each chore, and so does the scheduler's {@code maxInFlight} to
 * choose whose task gets a free slot. So it must be thread-safe and quick, and must not block. Its
 * choice is final: a group that it never picks starves, and weights mean only what it makes of
 * them. It may not be asked while only one group has work.
 */
public interface SearchAlgorithm {
  /**
   * Picks the group to take the next chore from. If this throws, the exception goes to the policy's
   * handler and the first group is served.
   *
   * @param ready the groups that have work, nearest ring first; never empty. The list is used again
   *     after the call
   */
  <G extends Candidate> G choose(List<G> ready);

  /** What a search algorithm may know of a schedule group. */
  interface Candidate {
    /** The name that the group was created with. */
    String name();

    /** The NUMA node of the group's scheduling ring. */
    int node();

    /** The group's policy now. */
    GroupPolicy policy();

    /** About how many submitted tasks have not begun. */
    int backlog();

    /** About how long the work that has waited longest has waited. */
    long longestWaitNanos();
  }
}
