package dev.baton.thread.timer;

/** What becomes of pending timers and messages when no more are accepted. */
public enum Ending {
  /** Periodic tasks are cancelled. Everything else runs when it is due. */
  SHUTDOWN,
  /** Only what is already due still runs. */
  CLOSE,
  /** Nothing more runs. */
  SHUTDOWN_NOW
}
