package dev.baton.thread;

import dev.baton.Scheduler;
import dev.baton.resource.StillManagers;
import dev.baton.verification.Role;
import dev.baton.verification.Signal;

/** A stage with two cores and one task, which waits until the other worker takes a child. */
public abstract class ParentAndThief extends Stage {
  final Scheduler scheduler = scheduler();
  final Signal stolen = new Signal();

  ParentAndThief() {
    super(StillManagers.ofTwoCores());
  }

  @Role
  public final void submitter() {
    scheduler.execute(this::parent);
    scheduler.shutdown();
  }

  abstract void parent();
}
