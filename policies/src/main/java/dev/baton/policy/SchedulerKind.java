package dev.baton.policy;

/** What a scheduler's contexts are made of. Each kind has its own provider. */
public enum SchedulerKind {
  /** Platform threads. */
  THREAD,
  /** Virtual threads. Baton ships no provider of this kind. */
  USER_MODE
}
