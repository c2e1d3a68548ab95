package dev.baton.resource.allocation;

/**
 * One step of a decision.
 *
 * @param target the CPU to grant, or the index of the scheduler's holding to take back
 * @param beneficiary the scheduler for which a core is taken back, or {@link #NOBODY}
 */
public record Move(Kind kind, int scheduler, int target, int beneficiary) {
  public static final int NOBODY = -1;

  /** What happens to the core. */
  public enum Kind {
    GRANT,
    /** A grant beyond the budget and the scheduler's minimum. */
    OVERSHOOT,
    /** An idle core is taken at once. */
    RECLAIM,
    /** A busy core is asked for. */
    RECALL
  }

  /** Whether the scheduler gains a core. */
  public boolean isGrant() {
    return kind == Kind.GRANT || kind == Kind.OVERSHOOT;
  }
}
