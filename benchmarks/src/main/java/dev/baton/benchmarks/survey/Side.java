package dev.baton.benchmarks.survey;

/** Who does a contest's job. */
public enum Side {
  BATON,
  JDK,
  /** The JDK, with its ForkJoinPool in async mode. */
  JDK_ASYNC
}
