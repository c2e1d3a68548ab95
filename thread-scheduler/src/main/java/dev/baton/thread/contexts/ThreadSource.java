package dev.baton.thread.contexts;

import dev.baton.resource.threads.ThreadOrigin;
import dev.baton.waiting.Parker;

/** Where a scheduler's threads come from, and how they sleep. Tests replace it. */
public interface ThreadSource {
  ThreadLimit threadLimit();

  ThreadOrigin origin();

  Parker parker(Thread thread);

  /** Starts a worker. Throws {@link OutOfMemoryError} if the operating system refuses. */
  void start(Thread worker);
}
