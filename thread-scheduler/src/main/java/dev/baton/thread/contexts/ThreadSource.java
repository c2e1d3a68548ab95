package dev.baton.thread.contexts;

import dev.baton.resource.kernel.ThreadProbe;
import dev.baton.resource.threads.ThreadOrigin;
import dev.baton.waiting.Parker;
import org.jspecify.annotations.Nullable;

/** Where a scheduler's threads come from, and how they sleep. Tests replace it. */
public interface ThreadSource {
  ThreadLimit threadLimit();

  ThreadOrigin origin();

  Parker parker(Thread thread);

  /** Starts a worker. Throws {@link OutOfMemoryError} if the operating system refuses. */
  void start(Thread worker);

  /** Whether a thread is off its CPU by its own doing. With a probe, this asks the kernel. */
  default boolean isBlocked(Thread thread, @Nullable ThreadProbe probe) {
    return thread.getState() != Thread.State.RUNNABLE
        || (probe != null && probe.currentSleep() != ThreadProbe.AWAKE);
  }
}
