package dev.baton.thread;

import dev.baton.resource.ResourceManager;
import dev.baton.resource.StillManagers;
import dev.baton.thread.diagnostics.RecorderLink;
import dev.baton.thread.service.Registration;

/**
 * An environment without the watcher, for tests of an exact order, count or place. The watcher
 * rightly takes the seat of a worker that waits to load a class or start a thread, and resumes a
 * context that a stalled machine kept waiting. Either lets two tasks run on one virtual processor.
 *
 * <p>Tasks here must not block without saying so, since nothing would replace them. A dump, which
 * finds contexts through the watcher, is incomplete.
 */
public class Unwatched extends Environment {
  /** A made-up machine whose resource manager does nothing by itself either. */
  public Unwatched(int nodes, int cpusPerNode) {
    this(StillManagers.of(nodes, cpusPerNode));
  }

  public Unwatched(ResourceManager resources) {
    super(resources);
  }

  @Override
  final void watch(Registration registration) {
    RecorderLink.ensure();
  }
}
