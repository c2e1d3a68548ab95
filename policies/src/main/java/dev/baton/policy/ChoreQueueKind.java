package dev.baton.policy;

/** The algorithm behind each schedule group's FIFO chore queue. */
public enum ChoreQueueKind {
  /** Linked arrays, so that most chores cost no allocation. The default. */
  SEGMENTED
}
