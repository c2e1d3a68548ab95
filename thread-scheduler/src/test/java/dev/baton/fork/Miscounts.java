package dev.baton.fork;

import dev.baton.TaskGroup;

/** Does to a task group what only a fault in Baton could. */
public final class Miscounts {
  private Miscounts() {}

  /** Counts a task that does not exist, and returns what puts the count right. */
  public static Runnable loseTaskOf(TaskGroup group) {
    GroupLedger ledger = ((ForkGroup) group).ledger();
    ledger.countForked(1);
    return () -> ledger.countFinished(1);
  }
}
