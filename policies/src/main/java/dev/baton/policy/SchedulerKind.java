package dev.baton.policy;

/** What a scheduler's contexts are made of. Each kind has its own provider. */
public enum SchedulerKind {
  /** Platform threads. */
  THREAD,
  /**
   * Virtual threads, so that a task which blocks in the JDK costs no platform thread. Needs {@code
   * baton-user-mode-scheduler}, JDK 21 or later, and {@code --add-opens
   * java.base/java.lang=ALL-UNNAMED} (on the module path, {@code =dev.baton.usermode}). Without
   * them, creating the scheduler throws an {@link IllegalStateException} that names what is
   * missing.
   */
  USER_MODE
}
