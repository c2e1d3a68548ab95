package dev.baton.policy;

/** How workers are tied to the CPUs of their virtual processors. */
public enum Binding {
  /**
   * A worker is steered to a free CPU as it wakes, and runs chores unpinned, so that threads and
   * processes that it starts inherit no narrow mask. Only a policy's own nodes or CPUs confine it.
   * Without native access this acts as {@link #NONE}.
   */
  AUTO,
  /** A worker is pinned to its NUMA node, and prefers that node's memory. */
  NODE,
  /** A worker is pinned to its CPU, and prefers that node's memory. */
  CORE,
  /** The operating system places workers. */
  NONE
}
