package dev.baton.thread.service;

import dev.baton.internal.Host;
import dev.baton.resource.SchedulerClient;

/** A scheduler as the watcher and the resource manager see it. */
public interface Watched extends Host, SchedulerClient {
  /** How soon to look again, most urgent first. */
  enum Urgency {
    /** A blocked thread has lost its seat, and its successor may block too. */
    REVOKED,
    /** A thread looks blocked. */
    SUSPECT,
    /** A task waits to run next behind one that is running. */
    RUN_NEXT,
    /** Work is waiting for a seat. */
    WAITING,
    NONE;

    public Urgency or(Urgency other) {
      return compareTo(other) <= 0 ? this : other;
    }
  }

  /** Begins a look, and returns whether the scheduler has work that another's core could serve. */
  boolean wantsCore();

  /**
   * Looks at the contexts.
   *
   * @param thorough whether at all of them, or only those that have a seat or gave cause last time
   */
  Urgency look(long now, boolean coreWanted, boolean thorough);

  int workerCount();
}
