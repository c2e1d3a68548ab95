package dev.baton.thread.engine;

import dev.baton.groups.GroupQueues;
import org.jspecify.annotations.Nullable;

/**
 * A chore as an engine holds it. An engine cannot give one back, so whoever else wants its task
 * claims that, and leaves the engine an empty chore.
 */
final class EngineChore implements Runnable {
  final GroupQueues group;
  private final EngineBackend backend;

  /** Null once claimed. Written under the backend's lock. */
  volatile @Nullable Runnable task;

  EngineChore(EngineBackend backend, GroupQueues group, Runnable task) {
    this.backend = backend;
    this.group = group;
    this.task = task;
  }

  @Override
  public void run() {
    backend.run(this);
  }
}
